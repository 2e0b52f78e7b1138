// Command sayso-hook is what a host starts before and after each tool call. It answers as
// "sayso hook" does, in a fraction of the time.
//
// It ends too soon to gain from the runtime's watch on the number of CPUs, which takes time to start.
//
//go:debug updatemaxprocs=0
package main

import (
	"os"

	"github.com/sayso-guard/sayso/internal/resident/client"
)

func main() { os.Exit(client.Main(os.Args[1:])) }
