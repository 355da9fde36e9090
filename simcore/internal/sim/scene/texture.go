package scene

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // These are the formats of a texture.
	_ "image/jpeg"
	_ "image/png"
	"slices"

	// These register further formats of texture.
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

// Limits on textures, as their files have them.
const (
	MaxTextureSide  = 8192 // pixels
	MaxTextureBytes = 64 << 20
	// MaxTexturesBytes is for all of a map's together.
	MaxTexturesBytes = 256 << 20
)

// Texture is an image file's content. It is decoded only for a camera that sees colours.
type Texture struct {
	Name    string
	Encoded []byte
}

// Size reads only the header. It refuses what is no image, or is past the limits.
func (t *Texture) Size() (width, height int, err error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(t.Encoded))
	switch {
	case errors.Is(err, image.ErrFormat):
		return 0, 0, errors.New("it is no PNG, JPEG, WebP, GIF, BMP or TIFF image")
	case err != nil:
		return 0, 0, err
	case min(header.Width, header.Height) < 1 || max(header.Width, header.Height) > MaxTextureSide:
		return 0, 0, fmt.Errorf("it has %d by %d pixels, and the limit is %d a side", header.Width, header.Height, MaxTextureSide)
	}
	return header.Width, header.Height, nil
}

// Decode returns the pixels.
func (t *Texture) Decode() (image.Image, error) {
	if _, _, err := t.Size(); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(bytes.NewReader(t.Encoded))
	return picture, err
}

// Textures lists those of the coats, once each, in the order of their first use.
func (c Coats) Textures() (textures []*Texture) {
	listed := map[*Texture]bool{nil: true}
	for _, coat := range c {
		if coat.Material != nil && !listed[coat.Material.Texture] {
			listed[coat.Material.Texture], textures = true, append(textures, coat.Material.Texture)
		}
	}
	return slices.Clip(textures)
}
