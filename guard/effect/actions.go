package effect

import "github.com/sayso-guard/sayso/guard/program"

// action is what a clause's "do" stands for.
type action struct {
	do              func(*run, *program.Clause)
	despiteLateHelp bool // a --help after the operands does not stop it
	despiteHelp     bool // --help and --dry-run are for the code that it runs
}

// actions has each of the vocabulary's actions. It is filled in init because its functions refer to it.
var actions map[string]action

func init() {
	actions = map[string]action{
		"look":   {do: func(*run, *program.Clause) {}},
		"shell":  {do: func(*run, *program.Clause) {}},
		"opaque": {do: (*run).opaqueClause, despiteHelp: true},

		"read":    {do: (*run).reads, despiteLateHelp: true},
		"write":   {do: (*run).writes, despiteLateHelp: true},
		"delete":  {do: (*run).affects, despiteLateHelp: true},
		"permit":  {do: (*run).affects, despiteLateHelp: true},
		"discard": {do: (*run).affects, despiteLateHelp: true},
		"copy":    {do: (*run).transfers, despiteLateHelp: true},
		"move":    {do: (*run).transfers, despiteLateHelp: true},
		"link":    {do: (*run).transfers, despiteLateHelp: true},
		"search":  {do: (*run).searches, despiteLateHelp: true},
		"choose":  {do: (*run).chooses, despiteLateHelp: true},
		"list":    {do: (*run).lists},
		"mention": {do: (*run).mentions},
		"sed":     {do: (*run).edits, despiteLateHelp: true},
		"find":    {do: (*run).finds, despiteHelp: true},

		"fetch":     {do: (*run).requests},
		"send":      {do: (*run).requests},
		"change":    {do: (*run).acts},
		"operate":   {do: (*run).acts},
		"push":      {do: (*run).acts},
		"kill":      {do: (*run).kills, despiteHelp: true},
		"run":       {do: (*run).acts},
		"tool":      {do: (*run).acts},
		"query":     {do: (*run).queries},
		"database":  {do: (*run).runsStatements},
		"connect":   {do: (*run).connects},
		"load":      {do: (*run).loads},
		"use":       {do: (*run).usesDatabase},
		"configure": {do: func(*run, *program.Clause) {}}, // see [run.frameworkSettings]

		"exec":      {do: inPackages((*run).execs)},
		"feed":      {do: (*run).feeds},
		"git-alias": {do: (*run).expandsAlias},
		"code":      {do: inPackages((*run).codes), despiteHelp: true},
		"snippet":   {do: (*run).snippets},
		"verb":      {do: func(*run, *program.Clause) {}}, // see [toolCall.text]
		"script":    {do: (*run).scripts, despiteHelp: true},
		"packages":  {do: (*run).selectsPackages, despiteHelp: true},
		"task":      {do: (*run).tasks, despiteHelp: true},

		"git-patch":  {do: (*run).printsPatch},
		"git-stage":  {do: (*run).stages},
		"git-fetch":  {do: (*run).fetchesBySettings},
		"git-branch": {do: (*run).printsBranch},

		"print":  {do: (*run).prints},
		"yield":  {do: (*run).yields},
		"filter": {do: (*run).filters},
	}
}
