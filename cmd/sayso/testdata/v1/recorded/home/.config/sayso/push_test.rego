package sayso.push_test

import data.sayso.push

test_main if "push-default-branch" in push.finding with input as {"facts": {"default_branch": true}}
