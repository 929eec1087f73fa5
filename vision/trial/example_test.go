package trial_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/deltalab-go/deltalab"
	"github.com/deltalab-go/deltalab/vision/trial"
)

func Example() {
	const file = `subject,stimulus,response,rt,x,y
p10,A,A,0.61,"[-10, 3]","[20, 0]"
p2,B,A,0.74,[0],[0]
p2,B,B,9.02,[5],[5]
`
	trials, err := trial.Read(strings.NewReader(file), deltalab.TableFormat{}, trial.ReadOptions{
		Width: 65, Height: 65, Origin: trial.OriginCentre, Where: []string{"rt<3"},
	})
	if err != nil {
		log.Fatal(err)
	}
	subjects, index, _ := trials.Levels("subject")
	for i, bubbles := range trials.Bubbles {
		fmt.Printf("%s %v %s\n", subjects[index[i]], trials.Outcome[i], trial.AppendBubbles(nil, bubbles, 1))
	}
	fmt.Println(trials.Filtered, "left out")
	// Output:
	// p10 1 22 12;35 32
	// p2 0 32 32
	// 1 left out
}
