package stimulus

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/deltalab-go/deltalab/internal/imagefile"
	"github.com/deltalab-go/deltalab/internal/limit"
	"github.com/deltalab-go/deltalab/internal/text"
	"github.com/deltalab-go/deltalab/vision/mapset"
)

// File is an image file and its label.
type File struct{ Path, Label string }

// List finds the images in a folder, in natural order. Either each file is
// labelled with its name, or each subfolder holds the examples of one label.
// Hidden files are passed over, and other files that are no images are returned as skipped.
func List(folder fs.FS) (files []File, skipped []string, err error) {
	loose, subfolders, skipped, err := entries(folder, ".")
	if err != nil {
		return nil, nil, err
	}
	for _, sub := range subfolders {
		images, deeper, others, err := entries(folder, sub)
		if err != nil {
			return nil, nil, err
		}
		skipped = slices.Concat(skipped, deeper, others)
		for _, name := range images {
			files = append(files, File{name, text.Label(sub)})
		}
	}
	if len(files) > 0 && len(loose) > 0 {
		return nil, nil, fmt.Errorf("there are images both at the top (%s) and in subfolders (%s); use one file a label, or one subfolder a label", loose[0], files[0].Path)
	}
	for _, name := range loose {
		files = append(files, File{name, text.Label(strings.TrimSuffix(name, path.Ext(name)))})
	}
	if len(files) == 0 {
		return nil, nil, errors.New("there are no PNG, JPEG, TIFF, BMP or GIF files in this folder or its subfolders")
	}
	return files, skipped, nil
}

func entries(folder fs.FS, dir string) (images, subfolders, others []string, err error) {
	listed, err := fs.ReadDir(folder, dir)
	for _, entry := range listed {
		name := path.Join(dir, entry.Name())
		switch info, err := fs.Stat(folder, name); { // Stat follows links.
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" || entry.Name() == "Thumbs.db":
		case err == nil && info.IsDir():
			subfolders = append(subfolders, name)
		case imagefile.IsImage(name):
			images = append(images, name)
		default:
			others = append(others, name)
		}
	}
	text.Sort(images)
	text.Sort(subfolders)
	return images, subfolders, others, err
}

// Images reads image files. With a width and height above 0, each is scaled to
// fit that size without changing its shape. With 0, they must all be of one size.
func Images(folder fs.FS, files []File, ink Ink, width, height int) (*mapset.Set, error) {
	if err := text.OneOf("ink", ink, AutoInk, DarkInk, LightInk); err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("there are no images")
	}
	resample := width != 0 || height != 0
	var set *mapset.Set
	var err error
	votes := map[Ink][]string{}
	// Each file is first coded as it asks. Those that then differ from the rest are read again.
	used := make([]Ink, len(files))
	for i, file := range files {
		var p picture
		if p, err = open(folder, file.Path); err != nil {
			return nil, err
		}
		if set == nil {
			if !resample {
				width, height = p.light.Width, p.light.Height
			}
			if set, err = newSet(labels(files), width, height); err != nil {
				return nil, err
			}
		}
		if !resample && (p.light.Width != width || p.light.Height != height) {
			return nil, fmt.Errorf("%s is %d×%d pixels and %s is %d×%d; make them equal, or resample them with --size",
				file.Path, p.light.Width, p.light.Height, files[0].Path, width, height)
		}
		if used[i] = ink; ink == AutoInk {
			used[i] = p.ink()
			votes[used[i]] = append(votes[used[i]], file.Path)
		}
		place(set.Map(i), p.coded(used[i]))
	}
	origin, err := agree(ink, votes)
	for i := 0; err == nil && i < len(files); i++ {
		if (used[i] == DarkInk) != (origin.Ink == DarkInk) {
			var p picture
			if p, err = open(folder, files[i].Path); err == nil {
				place(set.Map(i), p.coded(origin.Ink))
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return set, set.SetMeta(originKey, origin)
}

// agree settles on one coding, given the files that ask for each.
func agree(ink Ink, votes map[Ink][]string) (Origin, error) {
	dark, light := votes[DarkInk], votes[LightInk]
	switch {
	case ink != AutoInk:
		return Origin{Ink: ink}, nil
	case len(dark)+len(light) <= len(votes[AutoInk]):
		return Origin{Ink: LightInk}, nil
	case len(dark) > 0 && len(light) > 0:
		return Origin{}, fmt.Errorf("%s is dark on light and %s is light on dark; make them alike, or say which shade counts as 1 with --ink dark or --ink light", dark[0], light[0])
	case len(dark) > 0:
		return Origin{Ink: DarkInk, Detected: true}, nil
	}
	return Origin{Ink: LightInk, Detected: true}, nil
}

func open(folder fs.FS, name string) (picture, error) {
	file, err := folder.Open(name)
	if err != nil {
		return picture{}, err
	}
	defer file.Close()
	p, err := decode(file)
	if err != nil {
		return p, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

func labels(files []File) []string {
	labels := make([]string, len(files))
	for i, file := range files {
		labels[i] = file.Label
	}
	return labels
}

func newSet(labels []string, width, height int) (*mapset.Set, error) {
	if err := limit.Image(width, height); err != nil {
		return nil, err
	}
	if err := limit.Check("the images", len(labels), width, height, 8); err != nil {
		return nil, err
	}
	return mapset.New(labels, width, height), nil
}

// Resample returns the maps scaled to fit a size without changing their shape.
func Resample(set *mapset.Set, width, height int) (*mapset.Set, error) {
	if set.Width == width && set.Height == height {
		return set, nil
	}
	resampled, err := newSet(set.Labels, width, height)
	for i := 0; err == nil && i < set.Len(); i++ {
		place(resampled.Map(i), set.Map(i))
	}
	return resampled, err
}
