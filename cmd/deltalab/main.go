// Command deltalab studies how people and animals learn what matters.
package main

import (
	"os"

	"github.com/deltalab-go/deltalab/internal/cli"
)

func main() { os.Exit(cli.Main()) }
