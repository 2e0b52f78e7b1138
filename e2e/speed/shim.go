package main

import (
	"fmt"
	"os/exec"
	"regexp"

	"github.com/sayso-guard/sayso/e2e/rig"
)

// shim leaves it to the end-to-end suite to install and drive the real hosts.
func (b *bench) shim() error {
	output, err := exec.Command("go", "test", "-tags=e2e", rig.Module+"/e2e", "-run=^$", "-bench=AddedTime", fmt.Sprintf("-benchtime=%dx", b.runs/5)).CombinedOutput()
	results := regexp.MustCompile(`AddedTime/([a-z]+).*?([\d.]+) median-ms\s+([\d.]+) p99-ms`).FindAllSubmatch(output, -1)
	if err != nil || len(results) == 0 {
		return fmt.Errorf("the real hosts were not timed: %s", output)
	}
	for _, result := range results {
		note(fmt.Sprintf("added to a routine call inside the real %s", result[1]), fmt.Sprintf("median %s ms, p99 %s ms", result[2], result[3]))
	}
	return nil
}
