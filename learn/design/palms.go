package design

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deltalab-go/deltalab/internal/text"
)

var (
	palmsCue   = regexp.MustCompile(`\pL'*(\^\d+)?`)
	palmsTrial = regexp.MustCompile(`^(\d*)((?:` + palmsCue.String() + `)+)(\+\+|\+|-)?$`)
	palmsKeys  = map[string]string{"alpha": "alpha", "beta": "beta_on", "betap": "beta_on", "betan": "beta_off", "beta_neg": "beta_off", "lamda": "lambda", "lambda": "lambda"}
	// PALMS saves these with every design, but its Rescorla-Wagner model does not use them.
	palmsUnused = regexp.MustCompile(`^(alpha_mack|alpha_hall|salience|habituation|gamma|thetaE|thetaI|xi_hall|rho|nu|kay)(_\p{Lu}.*)?$`)
)

// ReadPALMS reads a .rw file of the PALMS simulator, for its Rescorla-Wagner
// model. What the file leaves out takes the defaults of PALMS's command line.
func ReadPALMS(r io.Reader, encoding string) (*Design, error) {
	source, err := text.ReadAll(r, encoding, mostBytes)
	if err != nil {
		return nil, err
	}
	d := &Design{Model: "rescorla-wagner", Runs: 100, Parameters: Parameters{"alpha": 0.1, "beta_on": 0.3, "beta_off": 0.2}}
	for i, line := range strings.Split(source, "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '@' && d.Groups != nil:
			err = errors.New("PALMS settings that change between groups are not supported; put all @ lines first")
		case line[0] == '@':
			for setting := range strings.SplitSeq(line[1:], ";") {
				if key, value, _ := strings.Cut(setting, "="); err == nil && strings.TrimSpace(setting) != "" {
					err = d.setPALMS(strings.TrimSpace(key), strings.TrimSpace(value))
				}
			}
		default:
			cells := strings.Split(line, "|")
			err = d.addGroup(cells[0], cells[1:], parsePALMSPhase)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if !slices.ContainsFunc(d.Groups, func(g Group) bool {
		return slices.ContainsFunc(g.Phases, func(p Phase) bool { return p.Order == Shuffled })
	}) {
		d.Runs = 0
	}
	return d, d.Check()
}

func (d *Design) setPALMS(key, value string) (err error) {
	switch cue, perCue := strings.CutPrefix(key, "alpha_"); {
	case key == "model" || key == "adaptive_type":
		if !strings.EqualFold(strings.ReplaceAll(value, "-", " "), "Rescorla Wagner") {
			return fmt.Errorf("the PALMS model %s is not supported; only its Rescorla Wagner has the same equations as ours", text.Quote(value))
		}
	case key == "configural_cues":
		if !strings.EqualFold(value, "false") {
			return errors.New("PALMS's configural_cues is not supported; remove it, and give --configural for ours")
		}
	case key == "num_trials":
		if d.Runs, err = strconv.Atoi(value); d.Runs < 1 {
			err = strconv.ErrRange
		}
	case palmsUnused.MatchString(key):
	case palmsKeys[key] != "":
		d.Parameters[palmsKeys[key]], err = strconv.ParseFloat(value, 64)
	case perCue:
		d.Parameters["alpha."+cue], err = strconv.ParseFloat(value, 64)
	default:
		return fmt.Errorf("the PALMS setting %s is unknown or not supported", text.Quote(key))
	}
	if err != nil {
		return fmt.Errorf("%s: found %s, expected a number", key, text.Quote(value))
	}
	return nil
}

func parsePALMSPhase(s string) (Phase, error) {
	phase, parameters := Phase{Repeat: 1, Order: Sequential}, Parameters{}
	for part := range strings.SplitSeq(strings.Join(strings.Fields(s), ""), "/") {
		key, value, isSetting := strings.Cut(part, "=")
		number, err := strconv.ParseFloat(value, 64)
		switch match := palmsTrial.FindStringSubmatch(part); {
		case part == "rand":
			phase.Order = Shuffled
		case isSetting && err == nil && (key == "beta" || palmsKeys[key] == "lambda"):
			parameters[palmsKeys[key]], phase.Parameters = number, parameters
		case match == nil:
			return phase, fmt.Errorf("%s: expected a trial such as 10AB+, rand, beta=… or lamda=…", text.Quote(part))
		case strings.HasSuffix(part, "++"):
			return phase, fmt.Errorf("%s: PALMS's double outcome ++ is not supported", text.Quote(part))
		default:
			parsed, err := ParsePhase(match[1] + Notation(palmsCue.FindAllString(strings.ToUpper(match[2]), -1)) + match[4])
			if err != nil {
				return phase, err
			}
			phase.Trials = append(phase.Trials, parsed.Trials...)
		}
	}
	return phase, nil
}
