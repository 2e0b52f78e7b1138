package review

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"deps.dev/util/semver"
)

// Compatibility says whether a package declares that it works with the installed host.
type Compatibility struct {
	Host    string `json:"host"`
	Version string `json:"version,omitempty"` // of the installed host
	Status  string `json:"status"`            // compatible, incompatible or unknown
	Why     string `json:"why"`
}

// hostsByKind gives each kind of package its host, and the name prefixes of the peer dependencies that carry the host's version.
var hostsByKind = map[string]struct {
	name  string
	peers []string
}{
	DSHPlugin:    {"dsh", []string{"@deepseek-ai/dsh"}},
	PiPackage:    {"pi", []string{"@earendil-works/pi-", "@mariozechner/pi-"}},
	ClaudePlugin: {"claude", nil},
}

func (r Reviewer) compatibility(ctx context.Context, m Manifest) []Compatibility {
	all := []Compatibility{}
	for _, kind := range m.Kinds {
		host, needed := hostsByKind[kind]
		if !needed {
			continue
		}
		ranges := maps.Clone(m.Peers)
		maps.DeleteFunc(ranges, func(peer, _ string) bool {
			return peer != host.name && !slices.ContainsFunc(host.peers, func(start string) bool { return strings.HasPrefix(peer, start) })
		})
		c := Compatibility{Host: host.name, Version: r.HostVersion(ctx, host.name)}
		c.Status, c.Why = compare(c.Version, ranges)
		all = append(all, c)
	}
	return all
}

func compare(version string, ranges map[string]string) (status, why string) {
	switch {
	case version == "":
		return "unknown", "the host was not found"
	case len(ranges) == 0:
		return "unknown", "the package names no version of the host"
	}
	for _, peer := range slices.Sorted(maps.Keys(ranges)) {
		if inRange, err := satisfies(version, ranges[peer]); err != nil {
			return "unknown", fmt.Sprintf("%q is not a range of versions", ranges[peer])
		} else if !inRange {
			return "incompatible", "the package needs " + peer + " " + ranges[peer]
		}
	}
	return "compatible", "it is within the package's ranges"
}

// ProgramVersion returns the version that a program prints for --version, or "".
func ProgramVersion(ctx context.Context, command ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], []string{"--version"})...)
	cmd.Dir, cmd.WaitDelay = "/", time.Second // a host may load what it finds in the working folder
	output, _ := cmd.CombinedOutput()         // without a version in it, the host counts as missing
	for word := range strings.FieldsSeq(string(output)) {
		word = strings.TrimPrefix(word, "v")
		if version, err := semver.NPM.Parse(word); err == nil && !version.IsWildcard() && strings.Count(word, ".") >= 2 {
			return word
		}
	}
	return ""
}

// satisfies reports whether a version is in an npm range. As for pnpm's peer
// dependencies, a prerelease may match any range: npm's includePrerelease.
func satisfies(version, npmRange string) (bool, error) {
	constraint, err := semver.NPM.ParseConstraint(npmRange)
	if err != nil {
		return false, err
	}
	// npm reads a partial bound such as 0.2 as 0.2.0-0, and the library as 0.2.0. So
	// a prerelease counts as its release, unless the range spells that release out.
	if release, _, _ := strings.Cut(version, "-"); !strings.Contains(npmRange, release) {
		version = release
	}
	parsed, err := semver.NPM.Parse(version)
	return err == nil && constraint.MatchVersionPrerelease(parsed), err
}
