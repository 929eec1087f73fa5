package classimage

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deltalab-go/deltalab/internal/kernel"
	"github.com/deltalab-go/deltalab/internal/limit"
	"github.com/deltalab-go/deltalab/internal/stream"
	"github.com/deltalab-go/deltalab/internal/text"
	"github.com/deltalab-go/deltalab/vision/plane"
)

// panel analyses subjects as the unit. Each gives the map z/√trials, which unlike z does not grow with the trials.
type panel struct {
	analysis
	names []string
	// subject numbers each trial's subject. level is 0 or 1 in a contrast, or −1 for its other levels.
	subject, level []int
}

func (a analysis) subjectsAsUnit() (func(context.Context, int, []int, func(float64)) ([]Image, error), error) {
	if a.table.Labels["subject"] == nil {
		return nil, errors.New("with subjects as the unit, the table needs a column subject")
	}
	p := panel{analysis: a, level: make([]int, a.table.Len())}
	p.names, p.subject, _ = a.table.Levels("subject")
	if a.Settings.Contrast != "" {
		if err := p.findLevels(); err != nil {
			return nil, err
		}
	}
	return p.analyze, limit.Check("the subjects' maps", len(p.names), 2*a.targets(), a.Geometry.Bands+3, a.Geometry.Width*a.Geometry.Height, 8)
}

func (p panel) findLevels() error {
	s := &p.Settings
	levels, index, err := p.table.Levels(s.Contrast)
	if err != nil {
		return err
	}
	if s.Levels == nil {
		s.Levels = levels
	}
	if len(s.Levels) != 2 || s.Levels[0] == s.Levels[1] || !slices.Contains(levels, s.Levels[0]) || !slices.Contains(levels, s.Levels[1]) {
		return fmt.Errorf("a contrast needs two of the values of %s, which are %s; give --contrast %s=FIRST,SECOND", s.Contrast, text.List(levels), s.Contrast)
	}
	seen := make([][2]bool, len(p.names))
	for t, l := range index {
		if p.level[t] = slices.Index(s.Levels, levels[l]); p.level[t] >= 0 {
			seen[p.subject[t]][p.level[t]] = true
		}
	}
	var both, one []string
	for subject, has := range seen {
		if has[0] && has[1] {
			both = append(both, p.names[subject])
		} else if has[0] || has[1] {
			one = append(one, p.names[subject])
		}
	}
	if p.Paired = both != nil; p.Paired && len(one) >= len(both) {
		return fmt.Errorf("most subjects have one value of %s, as in a comparison of groups, but these have both: %s; give each person a name of their own, or filter with --where", s.Contrast, text.List(both))
	}
	return nil
}

// effects holds one subject's maps in one level, by target and then by band.
type effects [][]plane.Plane

func (p panel) analyze(ctx context.Context, _ int, trials []int, progress func(float64)) ([]Image, error) {
	cells, used := make([][2][]int, len(p.names)), 0
	for _, t := range trials {
		if l := p.level[t]; l >= 0 {
			cells[p.subject[t]][l] = append(cells[p.subject[t]][l], t)
		}
	}
	var sides [2][]effects
	for subject, cell := range cells {
		var found [2]effects
		for l, trials := range cell {
			var err error
			if found[l], err = p.effects(ctx, trials); err != nil {
				return nil, err
			}
		}
		if complete := found[0] != nil && found[1] != nil || !p.Paired && (found[0] != nil || found[1] != nil); complete {
			for l, e := range found {
				if e != nil {
					sides[l], used = append(sides[l], e), used+len(cell[l])
				}
			}
		} else if (cell[0] != nil || cell[1] != nil) && !slices.Contains(p.LeftOut, p.names[subject]) {
			p.LeftOut = append(p.LeftOut, p.names[subject])
		}
		progress(0.3 * float64(subject+1) / float64(len(cells)))
	}
	if p.Constant == p.Trials && p.Trials > 0 {
		return nil, p.nothingVaries()
	} else if len(sides[0]) < 2 || p.Settings.Contrast != "" && len(sides[1]) < 2 {
		return nil, errors.New("with subjects as the unit, each group needs at least two whose outcomes vary")
	}
	images := make([]Image, p.targets())
	for k := range images {
		var err error
		if images[k], err = p.test(ctx, sides, k); err != nil {
			return nil, err
		}
		images[k].Trials = used
		progress(0.3 + 0.7*float64(k+1)/float64(len(images)))
	}
	return images, nil
}

// effects returns nil if the trials tell nothing.
func (p panel) effects(ctx context.Context, trials []int) (effects, error) {
	s := newSample(trials, p.stratum)
	informative := p.tally(s)
	if informative == 0 {
		return nil, nil
	}
	weights := make([][]float64, p.targets())
	for k := range weights {
		weights[k] = s.centred(p.weights(s, k), nil, false)
	}
	regressions, err := p.source.regress(ctx, s, weights)
	e := make(effects, len(regressions))
	for k, r := range regressions {
		e[k] = p.finish(r.z)
		for _, z := range e[k] {
			floats.Scale(1/math.Sqrt(float64(informative)), z.Pix)
		}
	}
	return e, err
}

func (p panel) test(ctx context.Context, sides [2][]effects, target int) (im Image, err error) {
	s := p.Settings
	im = Image{Maps: p.maps(slices.Clone(sides[0][0][target])), Subjects: len(sides[0]), Reliability: math.NaN()}
	for b := range im.Maps {
		var maps [2][]plane.Plane
		im.Means = nil
		for l, side := range sides {
			for _, e := range side {
				maps[l] = append(maps[l], e[target][b])
			}
			if side != nil {
				im.Means = append(im.Means, mean(maps[l]))
			}
		}
		m := &im.Maps[b]
		switch {
		case p.Paired:
			for i, second := range maps[1] {
				kernel.AddScaled(maps[0][i].Pix, -1, second.Pix)
			}
			m.Z, m.null, err = s.OneSample(ctx, maps[0], s.Permutations, s.Seed)
		case s.Contrast != "":
			im.Subjects, im.Groups = len(maps[0])+len(maps[1]), [2]int{len(maps[0]), len(maps[1])}
			m.Z, m.null, err = s.TwoSample(ctx, maps[0], maps[1], s.Permutations, s.Seed)
		default:
			m.Z, m.null, err = s.OneSample(ctx, maps[0], s.Permutations, s.Seed)
			random, half := stream.New(s.Seed, "halves"), len(maps[0])/2
			stream.Shuffle(&random, maps[0])
			im.Halves = []plane.Plane{mean(maps[0][:half]), mean(maps[0][half:])}
			im.Reliability = reliability(im.Halves, s.Mask)
		}
		if err != nil {
			return im, err
		}
	}
	return im, nil
}

func mean(maps []plane.Plane) plane.Plane {
	sum := plane.New(maps[0].Width, maps[0].Height)
	for _, m := range maps {
		kernel.AddScaled(sum.Pix, 1/float64(len(maps)), m.Pix)
	}
	return sum
}
