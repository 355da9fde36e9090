package worldfile

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"paddock/internal/resource"
	"paddock/simcore/internal/format/robotfile"
	"paddock/simcore/internal/format/sdfworld"
	"paddock/simcore/internal/format/yamlfile"
	"paddock/simcore/internal/sim/model"
	"paddock/simcore/internal/sim/scene"
	"paddock/simcore/internal/sim/world"
)

// descriptionKeys name the files of a robot in URDF or SDF.
type descriptionKeys struct {
	File        string         `yaml:"file"`
	URDF        string         `yaml:"urdf"`
	TopicList   string         `yaml:"topic_list"`
	Controllers string         `yaml:"controllers"`
	XacroArgs   yamlfile.Value `yaml:"xacro_args"`
}

// readXacroArgs returns a mapping as NAME:=VALUE, with each value as it is written.
func readXacroArgs(section yamlfile.Value) (args []string, err error) {
	if section.Exists() && !section.IsNull() && section.Node().Kind != yaml.MappingNode {
		return nil, section.Errorf("write the arguments as {name: value}")
	}
	for _, name := range section.Keys() {
		value := section.Key(name)
		if !IsScalar(value) {
			return nil, value.Errorf("an argument for xacro is one word or number")
		}
		args = append(args, name+":="+value.Node().Value)
		if err := resource.CheckXacroArg(args[len(args)-1]); err != nil {
			return nil, value.Errorf("%w", err)
		}
	}
	return args, nil
}

// MapResources says how to find what a Gazebo world refers to.
func (f *File) MapResources() resource.Options { return f.resourcesWith(f.MapXacroArgs) }

// resourcesWith puts a file's own arguments first, so that the flags overrule them.
func (f *File) resourcesWith(xacroArgs []string) resource.Options {
	return resource.Options{Paths: f.Resources.Paths, XacroArgs: slices.Concat(xacroArgs, f.Resources.XacroArgs)}
}

// baseModel returns the model that an entry starts from: the robot in its file, or else its base.
func (f *File) baseModel(baseName string, entry yamlfile.Value) (*model.Model, error) {
	keys := modelKeys{Base: baseName}
	if err := entry.Decode(&keys); err != nil {
		return nil, err
	}
	files := keys.Files
	switch {
	case files.File == "" && (files.URDF+files.TopicList+files.Controllers != "" || files.XacroArgs.Exists()):
		return nil, entry.Errorf("urdf, topic_list, controllers and xacro_args go with a robot's description; name that with the key file")
	case files.File == "":
		i, err := f.findModel(keys.Base)
		if err != nil {
			return nil, entry.Key("base").Errorf("%w", err)
		}
		return f.Setup.Models[i], nil
	case entry.Key("base").Exists():
		return nil, entry.Key("base").Errorf("a model starts from either a base or a file; keep one")
	}
	args, err := readXacroArgs(files.XacroArgs)
	if err != nil {
		return nil, err
	}
	m, err := robotfile.Load(resource.RobotPaths{
		Robot: resolve(files.File, f.folder), URDF: resolve(files.URDF, f.folder),
		Topics: resolve(files.TopicList, f.folder), Controllers: resolve(files.Controllers, f.folder),
	}, f.resourcesWith(args))
	if m == nil { // The entry's own keys may yet mend any other fault.
		return nil, entry.Key("file").Errorf("%w", err)
	}
	return m, nil
}

// AddModel offers a model, in place of any that has its name.
func (f *File) AddModel(m *model.Model) {
	if i, _ := f.findModel(m.Name); i >= 0 {
		f.Setup.Models[i] = m
	} else {
		f.Setup.Models = append(f.Setup.Models, m)
	}
}

// Adopt adds the people, robots and datum of a Gazebo world, and is called once with whatever map was loaded.
// A robot gives a model and a spawn point of its name, unless the file has its own.
func (f *File) Adopt(loaded *sdfworld.World) error {
	if loaded.Datum != nil && !f.hasDatum {
		f.Setup.Datum = *loaded.Datum
	}
	// A plane that touched the Earth at the origin of UTM's coordinates would pass far above the map.
	if loaded.Offset.Len() > scene.MaxCoordinate && !f.hasDatumPoint {
		f.Setup.Datum.X, f.Setup.Datum.Y = loaded.Offset.X, loaded.Offset.Y
	}
	for _, robot := range loaded.Robots {
		name := robot.Model.Name
		if !f.modelNames[name] {
			f.AddModel(robot.Model)
		}
		if !f.placeNames[name] {
			f.Setup.Spawns, f.placeNames[name] = append(f.Setup.Spawns, world.Place{Name: name, Pose: robot.Pose, HasHeading: true}), true
		}
	}
	for _, person := range loaded.People {
		spec := world.DefaultPerson()
		spec.Name, spec.Route, spec.Speed, spec.Pause = person.Name, person.Route, cmp.Or(min(person.Speed, 10), spec.Speed), person.Pause
		spec.RoughRoute = true
		f.Setup.Things = append(f.Setup.Things, spec)
	}
	if !f.defaultModel.Exists() {
		return nil
	}
	return f.applyDefaultModel()
}

// applyDefaultModel waits for a Gazebo world, whose robots it may name.
func (f *File) applyDefaultModel() error {
	at, name := f.defaultModel, ""
	f.defaultModel = yamlfile.Value{}
	if err := at.Decode(&name); err != nil || name == "" {
		return err
	}
	if err := f.SetDefaultModel(name); err != nil {
		return at.Errorf("%w", err)
	}
	return nil
}

// leaveOutActor drops one that would start within another body, as it may in Gazebo.
func (f *File) leaveOutActor(fault *world.ThingError) {
	f.LeftOut = append(f.LeftOut, fmt.Sprintf("the actor %.60q is left out: %v", f.Setup.Things[fault.Index].Name, fault.Err))
	f.Setup.Things = slices.Delete(slices.Clone(f.Setup.Things), fault.Index, fault.Index+1)
}
