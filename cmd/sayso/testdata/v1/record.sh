#!/bin/sh
# Wrote recorded/ with the programs of release a7c00b5: sh record.sh FOLDER-OF-THOSE-PROGRAMS
# The settings are the examples in that release's docs. No proposed command is run.
set -eu
out=$(cd "$(dirname "$0")" && pwd)/recorded root=/tmp/sayso-v1
mkdir $root
trap 'rm -r $root' EXIT
cd $root
mkdir -p bin home/.config/sayso/programs project/.sayso plugin
cp "$1/sayso" "$1/sayso-hook" bin
sayso() { env -i HOME=$root/home PATH=/usr/bin:/bin $root/bin/sayso "$@"; }

cat >home/.config/sayso/config.toml <<'END'
observe = false
evolution = true

[authorize]
allow = 0.85
ask = 0.55
on_ask = "ask"
timeout = "3.5s"

[paths]
workspace = ["~/work"]
protected = ["deploy"]
secrets = ["*.vault"]

[[exception]]
rule = "push"
branch = "fix/*"
reason = "Topic branches are reviewed before they merge."

[[exception]]
path = "~/notes"

[[exception]]
tool = "tracker/create_issue"
END
cat >home/.config/sayso/programs/wipe-tree.toml <<'END'
["wipe-tree"]
does = [{ do = "delete", on = "$*", traits = "recursive" }]
END
cat >home/.config/sayso/push.rego <<'END'
package sayso.push

# METADATA
# description: This pushes straight to the default branch.
# custom:
#   level: forbidden
#   instead: Push a branch and open a pull request.
finding contains "push-default-branch" if input.facts.default_branch
END
cat >home/.config/sayso/push_test.rego <<'END'
package sayso.push_test

import data.sayso.push

test_main if "push-default-branch" in push.finding with input as {"facts": {"default_branch": true}}
END
printf '[[exception]]\nrule = "push"\nbranch = "trusted"\n' >project/.sayso/config.toml
sayso trust project
sayso install claude codex

# propose ID FOLDER CAN-ASK COMMAND sends what pi's shim would. /srv/shop does not exist, so the digests hold on any machine.
propose() {
	said='{"id":"typed0","type":"custom","customType":"sayso-input","data":{"text":"fix the typo","source":"interactive","subagent":false}},
		{"id":"prompt0","type":"message","message":{"role":"user","content":"fix the typo"}}'
	printf '{"event":"call","conversation":"c1","id":"%s","dir":"%s","canAsk":%s,"tool":"bash","arguments":{"command":"%s"},"history":{"entries":[%s]}}' "$@" "$said" | sayso hook pi
}
refuse() { printf '{"event":"answer","conversation":"c1","id":"%s","yes":false}' "$1" | sayso hook pi; }
code() { grep -o 'sayso allow [a-z0-9]*' | cut -d' ' -f3; }

propose t1 $root/project true 'mkdir draft'
propose t2 /srv/shop true 'rm /srv/data/orders.csv' && refuse t2
propose t3 /srv/shop true 'git push origin topic' && refuse t3
sayso allow "$(propose t4 /srv/shop false 'npm publish' | code)"
propose t5 /srv/shop false 'rm /srv/data/old.csv' | code >offered-code

echo '{"name": "count-words", "engines": {"dsh": "1"}, "dsh": {"bundle": {"patch": "p.yml"}}}' >plugin/package.json
echo '- insert: [{name: count-words}]' >plugin/p.yml
(cd plugin && export HOME=$root/home && git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Start)
# tool NAME ARGUMENTS REPLY… plays DSH's shim. The end of the input would cancel the call.
tool() {
	request=$(printf '{"method":"tool","call":{"id":"e","tool":"%s","arguments":%s,"agent":"a1","inPreset":true}}' "$1" "$2")
	shift 2
	{ printf '%s\n' "$request" "$@" && sleep 3; } | sayso evolution
}
abilities='{"result":[{"name":"find_dsh_plugin"}]}'
tool capability_resolve '{"requirement":"count words"}' "$abilities" "$abilities" \
	'{"result":{"results":[{"name":"count-words","url":"'$root'/plugin"}]}}' | grep -o '{"resolution_id":"[a-z_0-9]*"' | sed 's/$/}/' >resolution.json
tool capability_decide "$(cat resolution.json)" '{"result":{"selected":["Inspect '$root'/plugin"]}}'
tool plugin_review "$(cat resolution.json)"

mkdir "$out"
cp -R home project offered-code resolution.json "$out"
