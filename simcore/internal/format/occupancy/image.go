package occupancy

import (
	"bufio"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"paddock/simcore/internal/format/mapfile"
	"paddock/simcore/internal/format/pnm"
	"paddock/simcore/internal/sim/scene"
)

// DecodeImage reads an image of a size within the limits. It picks the decoder by the file's content, since the extension is often wrong.
func DecodeImage(file *io.SectionReader) (image.RGBA64Image, error) {
	decodeConfig, decode := pnm.DecodeConfig, pnm.Decode
	// A PNG of one bit a pixel, at DEFLATE's best ratio, packs tighter than JPEG and GIF can.
	maxPixelsPerByte := int64(8 * 1032)
	switch magic := string(mapfile.Head(file, 2)); magic {
	case "\x89P":
		decodeConfig, decode = png.DecodeConfig, png.Decode
	case "BM":
		decodeConfig, decode = bmp.DecodeConfig, bmp.Decode
		if isRunLengthBMP(mapfile.Head(file, bmpHeaderSize)) {
			decodeConfig, decode = runLengthConfig, decodeRunLength
		}
	case "P2", "P3", "P5", "P6":
		maxPixelsPerByte = 1
	case "P1", "P4":
		maxPixelsPerByte = 8
	case "\xff\xd8":
		decodeConfig, decode = jpeg.DecodeConfig, jpeg.Decode
	case "GI":
		decodeConfig, decode = gif.DecodeConfig, gif.Decode
	case "II", "MM":
		// The fax codes of TIFF spend one bit on a row that repeats the last, however long it is.
		decodeConfig, decode, maxPixelsPerByte = tiff.DecodeConfig, tiff.Decode, 8*maxImageSide
	default:
		return nil, mapfile.Unsupported("it starts with %q, so it is not a PGM, PBM, PNG, JPEG, TIFF, GIF or BMP image; save it as one of those", mapfile.Head(file, 8))
	}
	fromStart := func() io.Reader {
		// Given a ReaderAt, the TIFF decoder need not hold the whole file.
		return struct {
			*bufio.Reader
			io.ReaderAt
		}{bufio.NewReader(io.NewSectionReader(file, 0, file.Size())), file}
	}
	config, err := decodeConfig(fromStart())
	if err != nil {
		return nil, imageError(err)
	}
	switch pixels := int64(config.Width) * int64(config.Height); {
	case pixels <= 0:
		return nil, mapfile.Damaged("the image is %d by %d pixels", config.Width, config.Height)
	case pixels > scene.MaxCells:
		return nil, scene.TooLarge("pixels", scene.MaxCells)
	case pixels > maxDeepPixels && (config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model):
		return nil, scene.TooLarge("pixels in a 16-bit or plain-text colour image", maxDeepPixels)
	case max(config.Width, config.Height) > maxImageSide:
		return nil, scene.TooLarge("pixels a side", maxImageSide)
	case pixels > maxPixelsPerByte*file.Size():
		return nil, imageError(io.ErrUnexpectedEOF)
	}
	picture, err := decode(fromStart())
	if err != nil {
		return nil, imageError(err)
	}
	if picture.Bounds() != image.Rect(0, 0, config.Width, config.Height) {
		return nil, mapfile.Unsupported("its first frame covers only part of the image; save it as a PNG")
	}
	return picture.(image.RGBA64Image), nil // Every type that these decoders return is one.
}

const (
	maxImageSide = 1_000_000
	// maxDeepPixels is for images that take eight bytes a pixel once they are read.
	maxDeepPixels = scene.MaxCells / 4
)

func imageError(err error) error {
	// The decoders report most truncations only in their errors' text.
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	if errors.Is(err, io.EOF) || slices.ContainsFunc([]string{"unexpected EOF", "not enough pixel data", "not enough image data", "short Huffman data"}, says) {
		return mapfile.CutOff("the image ends before its last pixel")
	}
	if says("unsupported") {
		return mapfile.Unsupported("%v; save it as a plain PNG or PGM", err)
	}
	return mapfile.Damaged("%v", err)
}

// greyAt gives a pixel's 8-bit grey as GraphicsMagick does for Nav2: by the weights of
// ITU-R BT.601, from colours that are not premultiplied by alpha.
func greyAt(picture image.RGBA64Image, x, y int) (grey uint8, opaque bool) {
	c := picture.RGBA64At(x, y)
	if c.A != 0xffff {
		switch straight := picture.At(x, y).(type) {
		case color.NRGBA:
			c.R, c.G, c.B = uint16(straight.R)*257, uint16(straight.G)*257, uint16(straight.B)*257
		case color.NRGBA64:
			c = color.RGBA64(straight)
		}
	}
	return luma(uint32(c.R), uint32(c.G), uint32(c.B)), c.A == 0xffff
}

// luma gives an 8-bit grey for 16-bit colours.
func luma(r, g, b uint32) uint8 { return uint8((299*r + 587*g + 114*b + 500) / 1000 / 257) }

// greyRow is greyAt for all of row y. It fills greys and opaque, which are as long as the row.
func greyRow(picture image.RGBA64Image, y int, greys []uint8, opaque []bool) {
	colours := func(pixels []uint8) {
		for x := range greys {
			p := pixels[4*x:][:4]
			greys[x], opaque[x] = luma(257*uint32(p[0]), 257*uint32(p[1]), 257*uint32(p[2])), p[3] == 0xff
		}
	}
	switch p := picture.(type) {
	case *image.Gray:
		for x, grey := range p.Pix[y*p.Stride:][:len(greys)] {
			greys[x], opaque[x] = grey, true
		}
	case *image.NRGBA:
		colours(p.Pix[y*p.Stride:])
	case *image.RGBA: // Premultiplied colours are wrong only in pixels that are not opaque.
		colours(p.Pix[y*p.Stride:])
	default:
		for x := range greys {
			greys[x], opaque[x] = greyAt(picture, x, y)
		}
	}
}
