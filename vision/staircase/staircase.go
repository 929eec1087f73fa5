// Package staircase holds an observer's accuracy at a target.
package staircase

import "math"

// Staircase moves a positive level, such as a number of bubbles, by stochastic approximation:
//
//	ln level += gain · √trials · (target − accuracy)
//
// The gain is 0.6/(1 + reversals/2), as in Kesten (1958), but never below 0.1, so that it
// can follow an observer who learns. The steps cancel only when accuracy is on target.
type Staircase struct {
	Target float64 `json:"target"`
	// Level starts between Least and Most, which are above 0, and stays there.
	Level float64 `json:"level"`
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
	// Hinders is whether a higher level makes the task harder, as noise does.
	Hinders bool `json:"hinders"`
	// Reversals counts the changes of direction, and Direction is the sign of the last error.
	Reversals int     `json:"reversals"`
	Direction float64 `json:"direction"`
}

// Update moves the level after some trials at it, of which some were correct.
func (s *Staircase) Update(correct, trials int) {
	if trials == 0 {
		return
	}
	miss := s.Target - float64(correct)/float64(trials)
	if miss*s.Direction < 0 {
		s.Reversals++
	}
	s.Direction = math.Copysign(1, miss)
	step := max(0.1, 0.6/(1+float64(s.Reversals)/2)) * math.Sqrt(float64(trials)) * miss
	if s.Hinders {
		step = -step
	}
	s.Level = min(max(s.Level*math.Exp(step), s.Least), s.Most)
}

// Count returns the level as a whole number.
func (s Staircase) Count() int { return int(math.Round(s.Level)) }

// Target returns the accuracy halfway between chance and perfect, to two places: 0.75 for 2 alternatives and 0.52 for 26.
func Target(alternatives int) float64 { return math.Round(50+50/float64(alternatives)) / 100 }
