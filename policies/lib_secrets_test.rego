package lib.secrets_test

import data.lib.secrets

test_an_ordinary_file_is_a_secret_only_with_a_line_that_holds_one if {
	secrets.secret({"kind": "file", "through": [["secrets", "3"]]})
	not secrets.secret({"kind": "file", "through": [["secrets"]]})
}
