package cli

import (
	"github.com/spf13/cobra"

	"github.com/deltalab-go/deltalab/internal/paper"
	"github.com/deltalab-go/deltalab/internal/table"
	"github.com/deltalab-go/deltalab/internal/text"
)

func reproduceCommand(r *run) *cobra.Command {
	var options paper.Options
	cmd := &cobra.Command{
		Use:   "reproduce [letters|contingency]",
		Short: "Check the claims of the two papers",
		Long: `Run each claim of the papers and give it a computed verdict: reproduced, consistent
(it depends on a setting that the paper leaves open), differs, or needs human data.
Writes claims.csv.`,
		Example:   "  deltalab reproduce\n  deltalab reproduce letters",
		Args:      arguments(0, 1),
		ValidArgs: []string{"letters", "contingency"},
	}
	return r.writes(cmd, func(args []string) error {
		if len(args) == 1 {
			if err := text.OneOf("paper", args[0], cmd.ValidArgs...); err != nil {
				return err
			}
			options.Paper = args[0]
		}
		progress, finish := r.progress("checking claims")
		options.Seed, options.Progress = r.seed, progress
		claims, err := paper.Reproduce(r.ctx, &r.Report, options)
		if finish(); err != nil {
			return err
		}
		r.saveTable("claims.csv", "paper,claim,published,obtained,verdict,note", func(w *table.Writer) {
			for _, c := range claims {
				w.Row(c.Paper, c.Claim, c.Published, c.Obtained, c.Verdict, c.Note)
			}
		})
		r.results["claims"], r.results["verdicts"] = len(claims), paper.Tally(claims)
		return nil
	})
}
