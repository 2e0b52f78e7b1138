package sayso.mention_test

import data.sayso.mention

test_credential if {
	mention.finding == {"unknown-program-sensitive-path"} with input as {"path": {"place": "outside", "is": {"credential": true}}}
}

test_generated if {
	mention.finding == set() with input as {"path": {"place": "workspace", "is": {"generated": true}}}
}

test_a_package_added_to_a_host if {
	mention.finding == {"install-extension"} with input as {"path": {"is": {"settings": true}}, "traits": {"install": true}}
}

test_adding_to_an_ordinary_package if {
	mention.finding == set() with input as {"traits": {"install": true}, "path": {"is": {"generated": true}}}
}
