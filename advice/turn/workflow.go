package turn

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/words"
	"github.com/sayso-guard/sayso/jev"
)

const orchestrationWords = "architecture,refactor,parallel,migrate,migration,audit,end to end,subagents,orchestrate"

// Workflow is a team of subagents for one task.
type Workflow struct {
	Topology string `json:"topology"`
	Script   string `json:"script"` // for pi-subagents
}

// The stages of each topology; the agents of one stage run side by side.
func stages(topology string) [][]string {
	switch topology {
	case "implementation":
		return [][]string{{"scout"}, {"worker"}, {"reviewer"}}
	case "research":
		return [][]string{{"scout", "researcher"}, {"worker"}}
	case "review":
		return [][]string{{"reviewer", "evidence-auditor"}}
	}
	return [][]string{{"worker"}, {"reviewer"}}
}

func topologyQuestion() jev.Question {
	return jev.Choice("topology", "What kind of work is `task`?", jev.Object{
		{Key: "general", Value: "None of the other kinds."},
		{Key: "review", Value: "Checking existing work, without changing it."},
		{Key: "research", Value: "Finding things out before anything can be done."},
		{Key: "implementation", Value: "Building or changing code."},
	})
}

// Orchestrate picks a workflow for a task that the user wants delegated. With
// an error there is still a workflow, picked by the task's words.
func Orchestrate(ctx context.Context, a advisor.Advisor, task string) (*Workflow, error) {
	reply, err := a.Ask(ctx, "orchestration", AboutTask(a, task, topologyQuestion()))
	topology := "general"
	switch {
	case err == nil:
		topology = reply.Answers["topology"].Choice
	case words.Mentions(task, "review,audit,verify"):
		topology = "review"
	case words.Mentions(task, "research,investigate,compare,explore"):
		topology = "research"
	case words.Mentions(task, "implement,build,add,fix,refactor,migrate"):
		topology = "implementation"
	}
	return newWorkflow(topology, task), err
}

// The task enters the script as JSON, so it stays text. Each stage reads the reports of the one before.
const workflowScript = `const task = %s;
let reports = "";
for (const agents of %s) {
  const brief = reports ? task + "\n\nReports from the agents before you:\n" + reports : task;
  const results = await runs.all(agents.map((agent) => ({ key: agent, agent, task: brief })));
  reports = results.map((result, i) => agents[i] + ": " + (result.ok ? result.output : "failed")).join("\n\n");
}
return reports;`

func newWorkflow(topology, task string) *Workflow {
	quoted, _ := json.Marshal(strings.TrimSpace(task))
	agents, _ := json.Marshal(stages(topology))
	return &Workflow{topology, fmt.Sprintf(workflowScript, quoted, agents)}
}
