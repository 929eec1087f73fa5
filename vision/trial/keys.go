package trial

import (
	"fmt"
	"strings"

	"github.com/deltalab-go/deltalab/internal/text"
)

// keyColumn names the key that would have been right on each trial.
const keyColumn = "correct_key"

// keyName spells a key in one way, whether a browser or PsychoPy named it.
func keyName(key string) string {
	if key = strings.TrimPrefix(strings.ToLower(key), "arrow"); key == "return" {
		return "enter"
	}
	return key
}

// readKeys replaces each response that is a key by the stimulus that it
// stands for. It refuses a response that could be one stimulus or another's key.
func readKeys(stimuli, keys, responses []string, shown map[string]bool) error {
	for i, key := range keys {
		if key != stimuli[i] && shown[key] {
			return fmt.Errorf("%s is both a stimulus and the %s of %s, so a response could mean either; add a column correct",
				text.Quote(key), keyColumn, text.Quote(stimuli[i]))
		}
	}
	// owner is the stimulus of each key, or "" if it has several, as when keys are counterbalanced.
	owner := map[string]string{}
	for i, key := range keys {
		if other, seen := owner[keyName(key)]; seen && other != stimuli[i] {
			owner[keyName(key)] = ""
		} else {
			owner[keyName(key)] = stimuli[i]
		}
	}
	for i, key := range keys {
		switch pressed := keyName(responses[i]); {
		case shown[responses[i]]:
		case pressed == keyName(key):
			responses[i] = stimuli[i]
		case owner[pressed] != "":
			responses[i] = owner[pressed]
		}
	}
	return nil
}
