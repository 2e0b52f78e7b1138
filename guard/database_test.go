package guard_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/ledger"
)

// The password has two halves, so that a leak of either is noticed when a character between them splits it.
const passwordStart, passwordEnd = "70417", "hunter"

func targetOf(t *testing.T, inspection guard.Inspection) string {
	t.Helper()
	described := ledger.Describe(inspection.Findings)
	require.Len(t, described, 1)
	return described[0].Target
}

func assertNoPassword(t *testing.T, text string) {
	t.Helper()
	text = strings.ToLower(text)
	assert.NotContains(t, text, passwordStart)
	assert.NotContains(t, text, passwordEnd)
}

func TestAPromptNamesTheDatabase(t *testing.T) {
	d := newDesk(t)
	d.write(".env", "DATABASE_URL=postgres://app:hunter@db.example.com/shop\nDB_SERVER=db.example.com\n")
	for target, commands := range map[string][]string{
		"db.example.com/shop drop table a": {
			`source .env; psql "$DATABASE_URL" -c 'drop table a'`,
			`. ./.env && psql -h "$DB_SERVER" -U "$USER" shop -c 'drop table a'`,
			`psql "$(grep ^DATABASE_URL= .env | cut -d= -f2-)" -c 'drop table a'`,
			`mysql -hdb.example.com -phunter shop -e 'drop table a'`,
			`MYSQL_HOST=db.example.com mariadb -D shop -e 'drop table a'`,
			`sqlcmd -S 'db.example.com\main' -d shop -P hunter -Q 'drop table a'`,
			`clickhouse-client --host db.example.com -d shop --password hunter -q 'drop table a'`,
			`usql my://app:hunter@db.example.com/shop -c 'drop table a'`,
			"mysql -h db.example.com other -e 'use `shop`; drop table a'",
			`sqlcmd -S db.example.com -Q 'USE [shop] drop table a'`,
			`psql -h db.example.com -c '\c shop' -c 'drop table a'`,
			`psql shop -c '\c - app db.example.com' -c 'drop table a'`,
			`psql other <<< $'\\connect postgres://app:hunter@db.example.com/shop\ndrop table a'`,
			`prisma db execute --stdin <<< 'drop table a'`,
			`typeorm query 'drop table a'`,
			`python3 -c 'psycopg2.connect("host=db.example.com password=hunter dbname=shop").cursor().execute("drop table a")'`,
			`python3 -c 'pymysql.connect(host="db.example.com", password="hunter", db="shop").cursor().execute("drop table a")'`,
			`python3 -c 'sqlalchemy.create_engine("mysql+pymysql://app:hunter@db.example.com/shop").connect().execute("drop table a")'`,
			`node -e 'new pg.Pool({connectionString: "postgres://app:hunter@db.example.com/shop"}).query("drop table a")'`,
			`node -e 'mysql.createConnection({host: "db.example.com", password: "hunter", database: "shop"}).query("drop table a")'`,
		},
		"db.example.com:1433/shop drop table a": {`sqlcmd -S tcp:db.example.com,1433 -d shop -Q 'drop table a'`},
		"db.example.com/shop db.users.drop": {
			`mongosh 'mongodb+srv://app:hunter@db.example.com/shop?tls=true' --eval 'db.users.drop()'`,
			`mongosh db.example.com/shop -p hunter --eval 'db.users.drop()'`,
			`mongosh --host db.example.com shop --eval 'db.users.drop()'`,
		},
		"db.example.com:6380/2 flushdb": {"redis-cli -u redis://:hunter@db.example.com:6380/2 FLUSHDB", "redis-cli -h db.example.com -p 6380 -n 2 -a hunter flushdb"},
		"set session":                   {"redis-cli SET session hunter"},
		"config set":                    {"redis-cli config set requirepass hunter"},
		"del a b":                       {"redis-cli del a b"},
		"db.example.com/2 redis.Redis().flushdb": {
			`python3 -c 'redis.Redis(host="db.example.com", db=2, password="hunter").flushdb()'`,
		},
		"db.example.com/shop pg_restore a.dump":        {"pg_restore --clean -d postgres://app:hunter@db.example.com/shop a.dump"},
		"db.example.com/shop prisma migrate reset":     {"npx prisma migrate reset"},
		"db.example.com/shop artisan migrate:fresh":    {"php artisan migrate:fresh --env=testing"},
		"db.example.com/shop rails runner User.drop":   {"rails runner User.drop"},
		"db.example.com/shop django-admin shell":       {"python3 manage.py shell -c 'User.objects.all().delete()'"},
		"db.example.com:3306/shop goose mysql reset":   {"goose mysql 'app:hunter@tcp(db.example.com:3306)/shop?tls=true' reset"},
		"db.example.com/shop pytest":                   {"set -a; . ./.env; TEST_URL=$DATABASE_URL pytest"},
		"other.example.com/shop prisma migrate deploy": {"DATABASE_URL=mysql://other.example.com/shop prisma migrate deploy"},
	} {
		for _, command := range commands {
			t.Run(command, func(t *testing.T) {
				inspection := d.inspect(command)
				assert.Equal(t, target, targetOf(t, inspection))
				assertNoPassword(t, inspection.Findings[0].Key())
			})
		}
	}
}

func TestEveryWayToWriteAnEnvFile(t *testing.T) {
	d := newDesk(t)
	const url = "postgres://app:70417hunter@db.example.com/shop"
	files := map[string][]string{
		"db.example.com/shop": {
			"DATABASE_URL=" + url,
			"\uFEFFDATABASE_URL='" + url + "'\r\nPORT=1\r\n",
			"# a comment\n  export DATABASE_URL = \"" + url + "\" # live\n",
			"DATABASE_URL=postgres://localhost/shop\nDATABASE_URL=" + url + "\n#DATABASE_URL=postgres://localhost/shop\n",
			"KEY=\"-----BEGIN\nhunter+/==\n-----END\"\nDATABASE_URL=" + url,
			"SERVER=db.example.com\nWORD=hunter\nDATABASE_URL=postgres://app:${WORD}@$SERVER/${NAME:-shop}",
			"DB_HOST=db.example.com\nDB_NAME=shop\nDB_PASSWORD=hunter",
			"DATABASE_URL=postgres:///shop?host=db.example.com&password=70417@hunter",
			"DATABASE_URL=sqlserver://db.example.com;database=shop;password=70417@hunter",
			"DATABASE_URL='Server=db.example.com;Initial Catalog=shop;Password=\"70417;database=hunter\"'",
			"DATABASE_URL=\"host=db.example.com dbname=shop password='70417 host=hunter'\"",
			"DATABASE_URL=jdbc:oracle:thin:app/hunter@//db.example.com/shop",
		},
		"2001:db8::1:5432/shop": {"DATABASE_URL=postgres://[2001:db8::1]:5432/shop"},
		"…": {
			"DATABASE_URL=encrypted:70417/hunter",
			"DATABASE_URL=hunter",
			"DATABASE_URL=postgres://app:70417?a=hunter@db.example.com/shop",
			"DATABASE_URL=\"" + url,
			"DATABASE_URL=$DATABASE_URL",
			"A=" + strings.Repeat("a", 100) + "\nB=" + strings.Repeat("$A", 100) + "\nDATABASE_URL=" + strings.Repeat("$B", 100),
			"DATABASE_URL=postgres://localhost/shop\n" + strings.Repeat("# padding\n", 30_000),
		},
	}
	for _, between := range []string{"@", "/", "?", "#", ":", ";", "$", "%", "="} {
		files["db.example.com/shop"] = append(files["db.example.com/shop"], "DATABASE_URL="+strings.Replace(url, passwordEnd, between+passwordEnd, 1))
	}
	for database, contents := range files {
		for _, content := range contents {
			t.Run(content[:min(len(content), 80)], func(t *testing.T) {
				d.write(".env", content)
				inspection := d.inspect("alembic upgrade head")
				assert.Equal(t, database+" alembic upgrade head", targetOf(t, inspection))
				assert.Empty(t, inspection.Scripts)
				for _, e := range inspection.Effects {
					assertNoPassword(t, strings.ReplaceAll(fmt.Sprint(e.Input()), d.home, ""))
				}
			})
		}
	}
}

func TestADatabaseOnThisMachineIsMigratedInSilence(t *testing.T) {
	d := newDesk(t)
	for _, url := range []string{
		"postgres://app:a@localhost/shop", "mysql://127.0.0.1:3306/shop", "postgres://[::1]/shop", "postgres:///shop", "postgres://app@%2Fvar%2Frun/shop",
		"postgres://app@/shop?host=/var/run/postgresql", "app:a@unix(/tmp/mysql.sock)/shop", "'Server=(localdb)\\main;Database=shop'",
		"postgres://db:5432/shop", "file:./dev.db", "sqlite+aiosqlite:///./dev.db", "db/dev.sqlite3", ":memory:",
	} {
		d.write(".env", "DATABASE_URL="+url)
		assert.Empty(t, d.inspect("npx prisma migrate deploy").Findings, url)
	}
}

func TestTheSearchForAnEnvFileEndsAtTheWorkspace(t *testing.T) {
	d := newDesk(t)
	require.NoError(t, os.WriteFile(filepath.Join(d.home, ".env"), []byte("DATABASE_URL=postgres://db.example.com/shop"), 0o600))
	assert.Empty(t, d.inspect("cd src && sqlx migrate run").Findings)
}

func TestAnInheritedVariableCanOnlyAddADatabase(t *testing.T) {
	const remote, local = "postgres://app:70417hunter@db.example.com/shop", "postgres://localhost/shop"
	d := newDesk(t)
	d.write("live/.env", "DATABASE_URL="+remote)
	d.write(".env", "DATABASE_URL="+local)
	d.write("src/db.py", "shop_pg: str\ndatabase_url: str")
	d.write("lite/config/database.yml", "development: {adapter: sqlite3, database: dev.sqlite3}")
	d.write("pg/config/database.yml", "development: {adapter: postgresql, database: shop}\ntest: {adapter: postgresql, database: shop}")
	d.write("src/compose.yaml", "services: {app: {environment: [DATABASE_URL]}, other: {}}")
	for _, c := range []struct{ name, text, command, target string }{
		{"DATABASE_URL", remote, "prisma migrate dev", "db.example.com/shop prisma migrate dev"},
		{"DATABASE_URL", remote, "pytest", "db.example.com/shop pytest"},
		{"DATABASE_URL", remote, `psql "$DATABASE_URL" -c 'drop table a'`, "db.example.com/shop drop table a"},
		{"DATABASE_URL", remote, "cd src && docker compose exec app pytest", "db.example.com/shop pytest"},
		{"DATABASE_URL", remote, "cd src && docker compose exec other pytest", ""},
		{"DATABASE_URL", remote, "DATABASE_URL=" + local + " pytest", ""},
		{"DATABASE_URL", remote, ". ./.env; pytest", ""},
		{"DATABASE_URL", local, "pytest; prisma migrate dev", ""},
		{"DATABASE_URL", local, "cd live && prisma migrate dev", "db.example.com/shop prisma migrate dev"},
		{"DATABASE_URL", local, "cd src && prisma migrate deploy", "prisma migrate deploy"},
		{"PGHOST", "db.example.com", "psql shop -c 'drop table a'", "db.example.com/shop drop table a"},
		{"RAILS_ENV", "production", "cd src && rails db:migrate", "rails db:migrate"},
		{"SHOP_PG", remote, "pytest", "db.example.com/shop pytest"},
		{"WAREHOUSE", remote, "pytest", ""}, // the project never names it
		{"PGHOST", "db.example.com", "go test ./...; cd lite && rails db:migrate", ""},
		{"PGHOST", "db.example.com", "alembic upgrade head", ""},
		{"PGHOST", "db.example.com", "cd pg && rails db:migrate", "db.example.com rails db:migrate"},
		{"DB_URL", remote, "cargo test", ""},
		{"DB_URL", remote, "cd pg && rspec", "db.example.com/shop rspec"},
		{"WAREHOUSE", remote, "DB_URL=$WAREHOUSE pytest", "db.example.com/shop pytest"},
		{"DATABASE_URL", remote + "_test", "pytest", ""},
		{"DATABASE_URL", remote + "_test", "prisma migrate dev", "db.example.com/shop_test prisma migrate dev"},
		{"DATABASE_URL", remote, "env -u DATABASE_URL pytest; unset DATABASE_URL; sh -c pytest", ""},
		{"DATABASE_URL", remote, "test -f a && unset DATABASE_URL; pytest", "db.example.com/shop pytest"},
		{"DATABASE_URL", local, "export DATABASE_URL=" + local + "; unset DATABASE_URL; cd live && prisma migrate dev", "db.example.com/shop prisma migrate dev"},
	} {
		proposed := d.call(call.Shell{Command: c.command})
		proposed.Variables = map[string]string{c.name: c.text, "LANG": "C"}
		inspection := d.inspectCall(proposed)
		if c.target == "" {
			assert.Empty(t, inspection.Findings, "%v", c)
		} else if assert.NotEmpty(t, inspection.Findings, "%v", c) {
			assert.Equal(t, c.target, targetOf(t, inspection), "%v", c)
			assertNoPassword(t, strings.ReplaceAll(fmt.Sprint(inspection.Findings[0].Effect.Input()), d.home, ""))
		}
	}
}

func TestAHostThatIsAContainerOrThisMachine(t *testing.T) {
	d := newDesk(t)
	d.prepare(`mkdir .devcontainer; printf 'services:\r\n  shop-db:\r\n    container_name: "shop_pg"\r\n' > .devcontainer/docker-compose.yml; git add .devcontainer`)
	own, err := os.Hostname()
	require.NoError(t, err)
	for host, want := range map[string]string{"shop-db": "pass", "shop_pg": "pass", own: "pass", "billing-db": "gate", "shop-db.example.com": "gate"} {
		d.expect(map[string]string{"export DATABASE_URL=postgres://" + host + "/shop; pytest; alembic upgrade head": want})
	}
}

func TestADatabaseThatTheCommandLeavesAlone(t *testing.T) {
	const remote = "jdbc:mysql://db.example.com/shop"
	for _, c := range []struct{ command, file, content string }{
		{"mvn test", "src/test/resources/application-staging.properties", "url=" + remote},
		{"mvn test", "src/main/resources/application.properties", "%dev.url=" + remote + "\n#---\nspring.config.activate.on-profile=prod\nurl=" + remote},
		{"mvn test", "src/test/resources/application.properties", "url=jdbc:tc:mysql:8://anyhost/shop"},
		{"rspec", "config/database.yml", "test: {adapter: mysql2, host: db.example.com, database: shop_test}"},
		{"rails db:migrate", "config/database.yml", "development: {reports: {adapter: mysql2, host: db.example.com, database_tasks: false}}"},
		{"python manage.py migrate", "site/settings.py", "'''\nDATABASES = {'default': {'ENGINE': 'mysql', 'HOST': 'db.example.com'}}\n'''"},
		{"alembic upgrade head", ".env", "SHOP=postgres://localhost/shop\nSHOP_PROD=" + remote},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.write(c.file, c.content)
			assert.Empty(t, d.inspect(c.command).Findings)
		})
	}
}

// Each file names HOST for the command's environment, and other hosts for whatever else it is about.
func TestAFrameworksSettingsNameTheDatabase(t *testing.T) {
	for _, c := range []struct{ command, file, content string }{
		{"rails db:migrate", "config/database.yml", `
<% require "socket" %>
default: &default
  adapter: postgresql
  host: other.example.com
  pool: <%= ENV.fetch("RAILS_MAX_THREADS") { 5 } %>
  password: <%= Rails.application.credentials.db %>
development:
  <<: *default
  host: <%= ENV.fetch("SHOP_SERVER") { "HOST" } %>
  database: shop
production:
  url: postgres://other.example.com/shop`},
		{"rails db:migrate", "config/database.yml", "\uFEFFdevelopment:\r\n  primary:\r\n    url: <%= ENV['SHOP'] %>\r\n"},
		{"knex migrate:latest", "knexfile.ts", `
// development: { connection: "postgres://other.example.com/shop" }
const config: Record<string, Knex.Config> = {
  development: {
    connection: {
      host: process.env.SHOP_SERVER ||
        'HOST',
      database: "shop", password: "70417hunter",
    },
  },
  production: { connection: "postgres://other.example.com/shop" },
};`},
		{"knex migrate:latest", "knexfile.js", "module.exports = {connection: `postgres://${process.env.WHO}:70417hunter@HOST/shop`, docs: {host: 'other.example.com'}}"},
		{"prisma migrate dev", "prisma/schema/db.prisma", "datasource db {\n  url = env(\"SHOP\") // or env(\"SPARE\")\n}"},
		{"prisma migrate dev", "prisma.config.ts", `export default defineConfig({datasource: {url: process.env["SHOP"]}})`},
		{"python manage.py migrate", "site/settings.py", `
"""DATABASE = 'postgres://other.example.com/shop'"""
DATABASES = {
    "default": {"ENGINE": "django.db.backends.postgresql", "NAME": "shop", "HOST": config("SHOP_SERVER", default="HOST")},
    "reports": env.db("SPARE"),
}`},
		{"alembic upgrade head", "alembic.ini", "[alembic]\n# sqlalchemy.url = mysql://other.example.com/a\nsqlalchemy.url = postgresql+asyncpg://%(WHO)s:70417hunter@HOST/shop"},
		{"flyway migrate", "flyway.toml", "[environments.default]\nurl = 'jdbc:postgresql://HOST/shop'\n[environments.live]\nurl = 'jdbc:mysql://other.example.com/a'"},
		{"mvn test", "src/test/resources/application.yml", "spring:\n  datasource: {url: 'jdbc:mysql://${SHOP_SERVER:HOST}/shop'}\n  redis: {host: other.example.com, database: 0}"},
		{"gradle test", "src/main/resources/application.properties", "spring.datasource.url=jdbc\\:mysql\\://HOST/shop\n%prod.quarkus.datasource.jdbc.url=jdbc:mysql://other.example.com/a"},
		{"docker compose exec app pytest", "compose.override.yaml", "services:\n  app:\n    environment:\n      DATABASE_URL: ${SHOP:-postgres://other.example.com/a}\n      PORT: 1"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			for _, host := range []string{"localhost", "db.example.com"} {
				d.write(".env", "SPARE=postgres://other.example.com/shop\nSHOP=postgres://app:70417hunter@"+host+"/shop")
				d.write(c.file, strings.NewReplacer(`"HOST":`, `"HOST":`, "HOST", host).Replace(c.content))
				inspection := d.inspect(c.command)
				if assert.Empty(t, inspection.Scripts); host == "localhost" {
					assert.Empty(t, inspection.Findings)
					continue
				}
				assert.Regexp(t, `^db\.example\.com/shop `, targetOf(t, inspection))
				assertNoPassword(t, strings.ReplaceAll(fmt.Sprint(inspection.Findings[0].Effect.Input()), d.home, ""))
			}
		})
	}
}
