package kernel

func reveal(dst, mask, image []Lanes) {
	if hasAVX2 && len(dst) > 0 {
		revealAVX2(dst, &mask[0], &image[0])
	} else {
		revealPlain(dst, mask, image)
	}
}

func addMismatch(sums []Lanes, terms []Term, images []Lanes, target *Lanes) {
	if hasAVX2 && len(terms) > 0 && len(sums)%2 == 0 {
		addMismatchAVX2(sums, terms, &images[0], target)
	} else {
		addMismatchPlain(sums, terms, images, target)
	}
}

//go:noescape
func revealAVX2(dst []Lanes, mask, image *Lanes)

//go:noescape
func addMismatchAVX2(sums []Lanes, terms []Term, images, target *Lanes)
