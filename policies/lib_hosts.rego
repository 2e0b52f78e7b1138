# What is known of the other host from its name.
package lib.hosts

loopback if is_loopback(input.host)

is_loopback(host) if host in {"localhost", "0.0.0.0", "::1", "host.docker.internal"}

is_loopback(host) if endswith(host, ".localhost")

is_loopback(host) if regex.match(`^127(\.\d+){3}$`, host)

# A name that only means something on the user's own network or in their ssh settings.
private if not contains(input.host, ".")

private if strings.any_suffix_match(input.host, {".local", ".lan", ".internal", ".home"})

private if {
	some network in {"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}
	net.cidr_contains(network, input.host)
}

# The secret's name says that it is this host's, as GITHUB_TOKEN does for api.github.com.
owns(origin) if {
	name := lower(origin.name)
	some label in split(input.host, ".")
	some word in object.get(services, label, {label})
	count(word) > 1
	not word in {"api", "com", "net", "org", "www", "app", "dev", "io", "ai", "co", "home", "key", "token", "ssh", "env"}
	word in regex.split(`[^a-z0-9]+`, name)
}

services := {
	"github": {"github", "gh"},
	"githubusercontent": {"github", "gh"},
	"amazonaws": {"aws"},
	"anthropic": {"anthropic", "claude"},
	"azure": {"azure", "az"},
	"cloudflare": {"cloudflare", "cf"},
	"googleapis": {"google", "gcloud", "gcp", "gemini"},
	"huggingface": {"huggingface", "hf"},
	"npmjs": {"npm"},
}
