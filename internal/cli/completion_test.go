package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestCompletionsAreWordsOfTheHelp(t *testing.T) {
	used := map[string]bool{}
	for commands := []*cobra.Command{rootCommand()}; len(commands) > 0; commands = commands[1:] {
		cmd := commands[0]
		commands = append(commands, cmd.Commands()...)
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			for _, key := range []string{"--" + f.Name, cmd.Name() + " --" + f.Name} {
				used[key] = true
				for word := range strings.FieldsSeq(flagWords[key]) {
					if !strings.Contains(f.Usage, word) {
						t.Errorf("%s --%s completes to %s, but its help is %q", cmd.CommandPath(), f.Name, word, f.Usage)
					}
				}
			}
		})
	}
	for key := range flagWords {
		if !used[key] {
			t.Errorf("no command has %s", key)
		}
	}
}
