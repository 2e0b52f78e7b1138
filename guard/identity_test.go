package guard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/effect"
)

func TestEverySpellingOfATargetHasOneIdentity(t *testing.T) {
	d := newDesk(t)
	d.git("remote", "add", "origin", "git@github.com:Me/Shop.git")
	keys := map[string]string{}
	for target, commands := range map[string][]string{
		"kubectl delete pod a":                               {"kubectl delete pod a"},
		"kubectl delete pod a (context dev)":                 {"kubectl --context dev delete pod a"},
		"kubectl delete pod a (context prod)":                {"kubectl --context prod delete pod a", "kubectl delete --context=dev pod a --context=prod"},
		"kubectl delete pod a (context prod, namespace web)": {"kubectl -n web --context prod delete pod a"},
		"gh pr comment github.com/me/shop#12": {
			"gh pr comment 12 -b one", "gh pr comment '#12' -R me/shop -b two", "gh pr comment https://github.com/me/shop/pull/12/files",
		},
		"gh pr comment github.com/me/shop#13": {"gh pr comment 13"},
		"gh pr merge github.com/a/b#12":       {"gh -R a/b pr merge 12", "GH_REPO=github.com/a/b gh pr merge 12", "gh pr merge 12 --repo https://github.com/a/b"},
		"gh pr merge github.com/c/d#12":       {"gh -R c/d pr merge 12"},
		"db.example.com/prod delete from users where id = 1": {
			"psql postgres://u:p%40ss@db.example.com/prod -c 'DELETE FROM users WHERE id = 1'",
			"psql -h db.example.com -d prod -c 'delete from users where id=1'",
			"psql 'host=db.example.com dbname=prod password=a/b' -c 'DELETE FROM users WHERE id = 1'",
			"PGHOST=db.example.com psql prod <<< 'DELETE FROM users WHERE id = 1;'",
		},
		"localhost:5433/prod drop table a": {"psql postgres://localhost:5433/prod?sslmode=off -c 'drop table a'", "psql -h localhost -p 5433 prod -c 'drop table a'"},
		"… drop table a":                   {`psql "$DATABASE_URL" -c 'drop table a'`},
	} {
		for _, command := range commands {
			findings := d.inspect(command).Findings
			require.Len(t, findings, 1, command)
			assert.Equal(t, target, findings[0].Effect.Target(), command)
			keys[findings[0].Key()] = target
		}
	}
	assert.Len(t, keys, 11, "each target has one key, and its own")
}

func TestEverySpellingOfAPullRequestHasOneIdentity(t *testing.T) {
	d := newDesk(t)
	expect := func(want effect.Identity, commands ...string) {
		for _, command := range commands {
			findings := d.inspect(command).Findings
			require.Len(t, findings, 1, command)
			assert.Equal(t, want, findings[0].Effect.Identity, command)
		}
	}
	onGitHub := effect.Identity{"forge": "github.com", "repository": "me/shop", "number": "12"}
	onGitLab := effect.Identity{"forge": "gitlab.com", "repository": "us/web/shop", "number": "12"}
	expect(onGitHub, "gh pr close 12 -R Me/Shop", "gh issue close me/shop#12", "gh pr ready https://www.github.com/me/shop/pull/12")
	expect(onGitLab, "glab mr close 12 -R us/web/shop", "glab mr merge https://gitlab.com/us/web/shop/-/merge_requests/12/diffs",
		"glab api projects/us%2Fweb%2Fshop/merge_requests/12/notes -f body=a")

	d.git("remote", "add", "origin", "git@github.com:me/shop.git")
	expect(onGitHub,
		"gh pr merge --squash -d 12", "gh pr merge -s 12", "gh pr merge -m 12", "gh pr review -a 12", "gh pr review -r 12 -b no",
		"gh pr edit --milestone 3 12", "gh pr edit -m 3 12", "gh pr close -c 3 12", "gh issue comment --edit-last 12 -b 3",
		"gh api repos/me/shop/issues/12/comments -f body=a", "gh api -X PUT --silent /repos/{owner}/{repo}/pulls/12/merge",
		"gh api -X PATCH https://api.github.com/repos/me/shop/pulls/12")
	assert.Equal(t, "gh api issues/comments github.com/a/b#3", d.inspect("gh api repos/a/b/issues/3/comments -f body=a").Findings[0].Effect.Target())

	d.git("remote", "set-url", "origin", "https://gitlab.com/us/web/shop.git")
	expect(onGitLab, "glab mr merge -y '!12'", "glab mr note -m 3 12", "glab api -X PUT projects/:id/merge_requests/12/merge")
}

func TestAForgesRepositoryIsTheOneThatItsCLIWouldChoose(t *testing.T) {
	d := newDesk(t)
	repository := func() string { return d.inspect("gh pr create --fill").Findings[0].Effect.Identity["repository"] }
	assert.Empty(t, repository())
	d.git("remote", "add", "origin", "https://github.com/me/shop")
	d.git("remote", "add", "upstream", "ssh://git@github.com:22/them/shop.git")
	assert.Equal(t, "them/shop", repository())
	d.git("config", "remote.origin.gh-resolved", "base")
	assert.Equal(t, "me/shop", repository())
}

func TestAToolsIdentity(t *testing.T) {
	d := newDesk(t)
	found := d.inspectCall(d.call(tool("tracker", "create_issue", "{}"))).Findings[0].Effect
	assert.Equal(t, effect.Identity{"server": "tracker", "tool": "create_issue"}, found.Identity)
	assert.Equal(t, "tracker/create_issue", found.Target())
}

func TestContextProfileAndRegionAreRead(t *testing.T) {
	d := newDesk(t)
	for scope, commands := range map[string][]string{
		"(context prod, namespace web)": {"helm --kube-context prod -n web uninstall a", "HELM_KUBECONTEXT=prod HELM_NAMESPACE=web helm uninstall a"},
		"(context prod)":                {"docker --context prod volume rm a", "DOCKER_CONTEXT=prod docker volume rm a", "flux --context prod delete source git a"},
		"(context ssh://box)":           {"docker -H ssh://box volume rm a", "DOCKER_HOST=ssh://box docker volume rm a"},
		"(project shop)": {
			"docker compose -p shop down -v", "docker-compose -p shop down -v", "heroku apps:destroy -a shop", "FLY_APP=shop fly deploy",
			"pulumi destroy -s shop", "TF_WORKSPACE=shop terraform destroy",
		},
		"(profile prod, region eu)":    {"aws --profile prod ec2 terminate-instances --region eu", "AWS_PROFILE=prod AWS_REGION=eu aws s3 rb s3://a"},
		"(project shop, region eu)":    {"gcloud run services delete a --project shop --region eu"},
		"(profile prod, project shop)": {"az vm delete -n a -g shop --subscription prod", "vercel --scope prod --project shop --prod"},
	} {
		for _, command := range commands {
			findings := d.inspect(command).Findings
			require.Len(t, findings, 1, command)
			assert.Contains(t, findings[0].Effect.Target(), scope, command)
		}
	}
}
