package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sayso-guard/sayso/e2e/rig"
)

// output times the hook after a call, which looks through the call's output for secrets.
func (b *bench) output() error {
	const secret = "kT7wq2Zp9Xv4Lm8RbN3s"
	if err := rig.Write(filepath.Join(b.Project, ".env.local"), "SESSION_SECRET="+secret+"\n"); err != nil {
		return err
	}
	const line = "src/cart.ts:12: export const price = (net: number) => Math.round(net * 1.2 * 100) / 100;\n"
	payload := func(text string) []byte {
		data, _ := json.Marshal(map[string]any{ // plain data always encodes
			"hook_event_name": "PostToolUse", "session_id": "output", "cwd": b.Project, "tool_use_id": "call",
			"tool_name": "Bash", "tool_input": map[string]any{"command": "grep -rn price src"},
			"tool_response": map[string]any{"stdout": text, "stderr": "", "interrupted": false},
		})
		return data
	}
	reply, err := new(samples).time(b.Command(rig.Resident, host), payload(line+secret))
	if err != nil || !strings.Contains(string(reply), "hidden by sayso") {
		return errors.Join(err, errors.New("the planted secret was not hidden"))
	}

	usual, large := payload(strings.Repeat(line, 4<<10/len(line))), payload(strings.Repeat(line, 1<<20/len(line)))
	var empty, quick, slow samples
	for n := range b.runs / 3 {
		_, emptyErr := empty.time(b.Command(rig.Way{"empty"}), usual)
		_, err := quick.time(b.Command(rig.Resident, host), usual)
		if n%20 == 0 && err == nil {
			_, err = slow.time(b.Command(rig.Resident, host), large)
		}
		if err = errors.Join(err, emptyErr); err != nil {
			return err
		}
	}
	ratio := quick.median() / empty.median()
	row("looking through 4 KB of output", fmt.Sprintf("%.2f ms, %.2f×", quick.median(), ratio), "≤ 1.6×", ratio <= 1.6)
	row("looking through 1 MB of output", fmt.Sprintf("%.1f ms", slow.median()), "≤ 10 ms", slow.median() <= 10)
	return nil
}
