// Package paper holds the claims of the two texts that deltalab rests on, each
// with the computation that checks it.
package paper

import (
	"context"
	"fmt"

	"github.com/deltalab-go/deltalab/internal/report"
)

// Verdict says how a claim fared.
type Verdict string

// The verdicts.
const (
	Reproduced Verdict = "reproduced"
	// Consistent means that the result agrees, but depends on a setting that the paper leaves open.
	Consistent     Verdict = "consistent"
	Differs        Verdict = "differs"
	NeedsHumanData Verdict = "needs human data"
)

// Claim is one statement of a paper, and what we found.
type Claim struct {
	Paper, Claim, Published, Obtained string
	Verdict                           Verdict
	Note                              string
}

// ifHolds returns the verdict for a claim that holds, and Differs otherwise.
func ifHolds(holds bool, verdict Verdict) Verdict {
	if holds {
		return verdict
	}
	return Differs
}

// Options say what to check.
type Options struct {
	// Paper is "letters" or "contingency", or empty for both.
	Paper string
	Seed  uint64
	// Progress is called after each section.
	Progress func(done, total int)
}

// study is the state that the sections share.
type study struct {
	Options
	ctx       context.Context
	report    *report.Report
	paper     string
	claims    []Claim
	alphabets []*alphabet
}

// section checks the claims of one part of a paper, and adds its figures to the report.
type section struct {
	paper, heading string
	check          func(*study) error
}

var sections = []section{
	{"letters", "Letters: the perceptron learns both alphabets", (*study).learning},
	{"letters", "Letters: hard letters get large weights", (*study).norms},
	{"letters", "Letters: weight gathers on the part that tells two letters apart", (*study).criticalParts},
	{"letters", "Letters: what reverse correlation and Bubbles measure", (*study).twoMethods},
	{"letters", "Letters: classification images of simulated observers", (*study).simulatedImages},
	{"contingency", "Output units: what one unit can compute", (*study).logic},
	{"contingency", "Output units: the perceptron matches probabilities", (*study).probabilityMatching},
	{"contingency", "Output units: outputs, weights and ΔP", (*study).deltaP},
}

func (s *study) claim(claim, published, obtained string, verdict Verdict, note string) {
	s.claims = append(s.claims, Claim{s.paper, claim, published, obtained, verdict, note})
}

// Reproduce checks the claims and describes them in the report.
func Reproduce(ctx context.Context, r *report.Report, options Options) ([]Claim, error) {
	s := &study{Options: options, ctx: ctx, report: r}
	r.Title = "The papers' claims, checked"
	for i, section := range sections {
		if options.Paper != "" && options.Paper != section.paper {
			continue
		}
		r.Section(section.heading)
		first := len(s.claims)
		s.paper = section.paper
		if err := section.check(s); err != nil {
			return nil, fmt.Errorf("%s: %w", section.heading, err)
		}
		rows := r.Table("Claim", "Published", "Obtained", "Verdict", "Note")
		for _, c := range s.claims[first:] {
			rows.Row(c.Claim, c.Published, c.Obtained, report.Badge(c.Verdict), c.Note)
		}
		options.Progress(i+1, len(sections))
	}
	counts := Tally(s.claims)
	r.Find("Of %d claims, %d are reproduced, %d are consistent but depend on a setting that the paper leaves open, %d differ, and %d need human data.",
		len(s.claims), counts[Reproduced], counts[Consistent], counts[Differs], counts[NeedsHumanData])
	for _, c := range s.claims {
		if c.Verdict == Differs {
			r.Find("Differs: %s. Published: %s; obtained: %s.", c.Claim, c.Published, c.Obtained)
		}
	}
	r.Method(`The letter claims are from Hannagan and Grainger, "Learning diagnostic features: The delta rule does Bubbles", and the others from Dawson, "What Do Output Unit Activities Represent?".`)
	return s.claims, nil
}

// Tally counts the claims by verdict.
func Tally(claims []Claim) map[Verdict]int {
	counts := map[Verdict]int{Reproduced: 0, Consistent: 0, Differs: 0, NeedsHumanData: 0}
	for _, c := range claims {
		counts[c.Verdict]++
	}
	return counts
}
