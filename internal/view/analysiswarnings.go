package view

import (
	"math"
	"slices"
	"strings"

	"github.com/deltalab-go/deltalab/internal/figure"
	"github.com/deltalab-go/deltalab/internal/report"
	"github.com/deltalab-go/deltalab/internal/text"
	"github.com/deltalab-go/deltalab/vision/classimage"
)

// fewestPerResel is the density of bubbles below which a z map's null is too far from Gaussian for the formulas.
const fewestPerResel = 50

func (a Analysis) warn(r *report.Report) {
	s := a.Settings
	if n := a.Table.Missing; n > 0 {
		r.Warn("Left out for having no outcome (%s): %s.", a.Outcome(), Count(n, "trial"))
	}
	if 5*a.Constant > a.Trials {
		r.Warn("%s of the trials lie in strata (%s) whose outcome never varies, and tell nothing; coarser --strata would use them.", Percent(float64(a.Constant)/float64(a.Trials)), strings.Join(s.Strata, " × "))
	}
	if a.LeftOut != nil {
		r.Warn("These subjects lack usable trials and were left out of at least one image: %s.", text.List(a.LeftOut))
	}
	var empty []string
	sparsest, small := math.Inf(1), []string{}
	for _, im := range a.Images {
		if im.Empty {
			empty = append(empty, im.Label)
		}
		for _, m := range im.Maps {
			if m.Formula != nil && m.PerResel < sparsest {
				sparsest = m.PerResel
			}
		}
	}
	for b := range a.Geometry.Bands {
		if f := a.Field(b); f.Sigma > 0 && f.Small() && a.Kind != classimage.FromMasks && !a.bySubject() {
			small = append(small, BandName(b))
		}
	}
	if empty != nil {
		r.Warn("The outcome never varies within a stratum for %s, so those maps are 0 and untested.", text.List(empty))
	}
	advice := "trust the permutation tests"
	if s.Permutations == 0 {
		advice = "give --permutations 1000"
	}
	if sparsest == 0 && s.Mask != nil {
		r.Warn("In some map no bubble fell inside the mask; the region to search is the white one.")
	} else if sparsest < fewestPerResel {
		r.Warn("Bubbles are too sparse for the formulas (as few as %s a resel, against %d); %s.", figure.Number(sparsest, 2), fewestPerResel, advice)
	}
	if len(small) > 0 {
		bands := "band"
		if len(small) > 1 {
			bands = "bands"
		}
		r.Warn("In %s %s the area or the smoothing is too small for the Cluster test's formula; %s.", bands, and(small), advice)
	}
	if (s.KeepCount || s.Reference != nil) && !a.bySubject() {
		r.Warn("With --keep-count or --reference, z is not the unit Gaussian field that the formulas assume; %s.", advice)
	}
	if s.Permutations > 0 && s.P*float64(s.Permutations+1) < 1 {
		r.Warn("With %d permutations nothing can be significant at p = %v.", s.Permutations, s.P)
	}
	if n := a.Images[0].Subjects; a.bySubject() && n < 8 {
		r.Warn("With %d subjects there are few distinct permutations, so even a strong effect may not be significant.", n)
	}
	if s.Tails == 1 && (a.Kind == classimage.FromNoise || a.Outcome() != "correct" || s.Contrast != "") && a.strongBelow() {
		r.Warn("Some z are as far below 0 as a significant one is above; only --tails 2 tests those.")
	}
	if n := a.Images[0].Groups; 2*max(n[0], n[1]) > 3*min(n[0], n[1]) {
		r.Warn("The groups have %d and %d subjects. If the smaller one also varies more, the tests give too many false alarms, the Pixel test above all.", n[0], n[1])
	}
	if len(a.Needs) > 1 && !a.Adapted {
		r.Warn("The number of bubbles does not seem to have been adapted for each stimulus, so needed.csv does not show what each needs.")
	}
}

// strongBelow reports whether any map reaches the negative of its pixel threshold over all maps.
func (a Analysis) strongBelow() bool {
	for _, m := range a.Maps() {
		if test := m.Test(classimage.OverBoth); test != nil && -slices.Min(m.Z.Pix) > test.PixelThreshold(a.Settings.P) {
			return true
		}
	}
	return false
}
