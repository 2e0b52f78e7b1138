// Command empty is the yardstick: the least that any Go program costs.
package main

func main() {}
