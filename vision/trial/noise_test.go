package trial

import "fmt"

// The output is part of version 1 of the noise: stored trials are rebuilt from it.
func ExampleNoise_Stack() {
	stack, _ := Noise{Seed: 7, SD: 2, Version: 1}.Stack(100, 301, 200)
	image, squares := make([]float64, 301*200), 0.0
	stack.Read(41, image)
	for _, v := range image {
		squares += v * v
	}
	fmt.Printf("%.5f %.5f %.5f %.1f\n", image[0], image[300], image[len(image)-1], squares)
	// Output:
	// 0.23575 5.31283 -0.84629 240828.1
}
