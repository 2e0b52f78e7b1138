// Package masktest makes up secrets of each common kind, for tests that show
// that none leaks. They are put together at run time, so that no secret scanner
// takes this file for a leak.
package masktest

import (
	"math/rand/v2"
	"strings"
)

// Plant is a made-up Secret, and Text that holds it as people write it.
type Plant struct{ Text, Secret string }

// Planted returns the same plants every time. No two share a secret.
func Planted() []Plant {
	random := rand.New(rand.NewPCG(1, 2))
	from := func(alphabet string, n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	const upper, lower, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", "0123456789"
	mixed := func(n int) string { return from(upper+lower+digits, n) }
	hex := func(n int) string { return from(digits+"abcdef", n) }
	password := func() string { return from(lower, 7) + from(digits, 2) }

	plants := []Plant{
		{"echo ghp_§", mixed(36)},
		{"echo github_pat_§", mixed(22) + "_" + mixed(59)},
		{"echo glpat-§", mixed(9) + "-" + mixed(10)},
		{"echo sk-ant-api03-§", mixed(40)},
		{"echo sk-§", hex(32)},
		{"echo sk_live_§", mixed(24)},
		{"echo xoxb-1234567890-§", mixed(24)},
		{"echo AKIA§", from(upper+digits, 16)},
		{"echo AIza§", mixed(35)},
		{"echo ya29.§", mixed(60)},
		{"echo npm_§", mixed(36)},
		{"curl https://api.telegram.org/bot7391650284:AA§/getMe", mixed(33)},
		{"echo figd_§", mixed(40)},
		{"echo lsv2_pt_§", hex(32) + "_" + hex(10)},
		{"echo pcsk_§", mixed(6) + "_" + mixed(60)},
		{"echo tvly-dev-§", mixed(32)},
		{"echo hf_§", from(upper+lower, 34)},
		{"echo SG." + mixed(22) + ".§", mixed(43)},
		{"echo eyJ" + mixed(17) + ".eyJ" + mixed(30) + ".§", mixed(43)},
		{"echo §", mixed(13) + "/" + mixed(7) + "/" + mixed(18)},
		{"echo § | docker login --password-stdin", mixed(48)},
		{`printf 'a\nghp_§'`, mixed(36)},
		{"echo '-----BEGIN OPENSSH PRIVATE KEY-----\n" + mixed(64) + "\n§\n-----END OPENSSH PRIVATE KEY-----'", mixed(12)},
		{`echo '{"k": "-----BEGIN PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----\n"}'`, from(upper, 64)},
		{"echo '-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n§\n-----END RSA PRIVATE KEY-----'", mixed(64)},
		{"export AWS_SECRET_ACCESS_KEY=§", "/" + mixed(39)},
		{"aws configure set aws_secret_access_key §", hex(40)},
		{"PGPASSWORD=§ psql -l", from(lower, 9)},
		{`DB_PASS="§" true`, password() + " & #!"},
		{"export STRIPE_KEY=§", hex(32)},
		{"export TYPESAFE_API_KEY=§", password()},
		{"psql postgres://app:§@db.example.com/shop -l", password()},
		{"redis-cli -u redis://:§@cache.example.com ping", password()},
		{"git ls-remote https://§@example.com/team/app.git", hex(40)},
		{"curl -H 'Authorization: Bearer §' https://example.com", password()},
		{"curl -H 'Authorization: Basic §' https://example.com", mixed(14) + "=="},
		{"curl -H 'X-Api-Key: §' https://example.com", password()},
		{"curl -H 'Cookie: theme=dark; session=§' https://example.com", hex(20)},
		{"curl -s -u admin:§ https://example.com", password()},
		{"curl 'https://example.com/a?sv=1&sig=§'", mixed(20) + "%3D"},
		{"curl 'https://example.com/a?access_token=§&x=1'", password()},
		{"curl https://hooks.slack.com/services/T0001/B0001/§", mixed(24)},
		{"mysql -u root -p§ -e 'select 1'", password()},
		{"redis-cli -a § ping", password()},
		{"docker login -u me -p § example.com", password()},
		{"echo § | sudo -S true", from(lower, 9)},
		{"echo -n '§' | docker login -u me --password-stdin", password()},
		{"curl -b 'session=§' https://example.com", password()},
		{"aws ssm put-parameter --name db --type SecureString --value §", password()},
		{"aws secretsmanager create-secret --name db --secret-string §", password()},
		{"tool --password § status", from(lower, 9)},
		{"tool --api-key=§ status", password()},
		{"gh secret set DEPLOY --body §", password()},
		{"kubectl create secret generic db --from-literal=password=§", password()},
		{`echo '{"clientSecret":"§"}'`, password()},
		{`echo "os.environ['API_TOKEN'] = '§'"`, password()},
		{`echo "ALTER USER app WITH PASSWORD '§'"`, from(lower, 9)},
		{`echo "CREATE USER app IDENTIFIED BY '§'"`, from(lower, 9)},
		{"echo 'Server=db;Uid=app;Pwd=§;'", password()},
		{"echo //registry.example.com/:_authToken=§", hex(8) + "-" + hex(4)},
		{"echo the password is §", password()},
		{"echo my api key is §", hex(32)},
		{"DB_PASSWORD='/abc/§' true", "Def1N" + from(lower, 3)},
		{"psql postgres://app:p/ss@§@db.example.com/shop -l", password()},
		{"psql postgres://app:§/x@db.example.com/shop -l", password()},
		{"JWT_KEY=§ true", password()},
		{"MYSQL_ROOT_PW=§ true", password()},
		{"kubectl create secret generic db --from-literal=db=§", password()},
		{"kubectl -n dev create secret generic db --from-literal 'db=§'", password()},
		{"htpasswd -bc users ann §", password()},
		{"zip -rP § a.zip docs", password()},
		{"7z a -p§ a.7z docs", password()},
		{"openssl genrsa -aes256 -passout pass:§ 2048", password()},
		{"cat > .env <<END\nPORT=3000\n\n# mail\nSMTP_LOGIN=§\nEND\ntrue", password()},
		{"echo MAILER=§ >> .env.local", password()},
		{`echo "define('DB_PASSWORD', '§');"`, password()},
		{`python3 -c 'print(["mysql", "-uroot", "-p§"])'`, password()},
		{`ssh box "mysql -u root -p'§' shop"`, password() + " x"},
		{"curl -s \\\n  -u §: https://example.com", hex(20)},
	}
	for i, plant := range plants {
		plants[i].Text = strings.Replace(plant.Text, "§", plant.Secret, 1)
	}
	return plants
}

// Random returns a seeded source of letters and digits.
func Random(seed uint64) func(length int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	random := rand.New(rand.NewPCG(seed, 0))
	return func(length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
}

// PrivateKey returns what looks like one in PEM, and the lines of its body.
func PrivateKey(seed uint64) (pem string, body []string) {
	random := Random(seed)
	body = []string{random(64), random(64), random(64), random(18) + "=="}
	const label = " PRIVATE KEY-----\n"
	return "-----BEGIN" + label + strings.Join(body, "\n") + "\n-----END" + label, body
}
