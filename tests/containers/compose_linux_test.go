package containers

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"paddock/internal/testenv"
)

// service is what these tests read of "docker-compose config". The fields of type any have one
// form in Compose 1 and another in later versions.
type service struct {
	Image       string
	Entrypoint  []string
	Command     any
	CPUs        float64
	MemoryLimit string `yaml:"mem_limit"`
	Environment map[string]string
	Ports       []any
	Volumes     []volume
	Build       struct{ Args map[string]string }
}

type volume struct {
	Source, Target string
	Bind           struct {
		CreateHostPath bool `yaml:"create_host_path"`
	}
}

// arguments returns the command's words, after the program's name.
func (s service) arguments(t *testing.T) (words []string) {
	words = slices.Clone(s.Entrypoint[min(1, len(s.Entrypoint)):])
	if line, ok := s.Command.(string); ok {
		return append(words, strings.Split(strings.TrimSuffix(output(t, exec.Command("sh", "-c", `printf '%s\n' `+line)), "\n"), "\n")...)
	}
	for _, word := range s.Command.([]any) {
		words = append(words, word.(string))
	}
	return words
}

// compose is a docker-compose program.
type compose string

// withEachCompose runs a test with every docker-compose on the PATH.
func withEachCompose(t *testing.T, test func(*testing.T, compose)) {
	testenv.Program(t, "docker-compose", "docker-compose")
	seen := map[string]bool{}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if program, err := filepath.EvalSymlinks(filepath.Join(folder, "docker-compose")); err == nil && !seen[program] {
			seen[program] = true
			t.Run(strings.TrimSpace(output(t, exec.Command(program, "version", "--short"))), func(t *testing.T) {
				t.Parallel()
				test(t, compose(program))
			})
		}
	}
}

// resolve has Compose itself read the file, which needs no daemon.
func (c compose) resolve(t *testing.T, variables ...string) (core, robot service) {
	services := c.services(t, "rviz", variables...)
	return services.Core, services.Robot
}

type services struct{ Core, Robot, VDA5050, Broker service }

func (c compose) services(t *testing.T, profile string, variables ...string) services {
	noSettings := filepath.Join(t.TempDir(), "env")
	check(t, os.WriteFile(noSettings, nil, 0o644))
	cmd := exec.Command(string(c), "--env-file", noSettings, "--profile", profile, "config")
	cmd.Dir, cmd.Env = testenv.Root(), append([]string{"HOME=" + t.TempDir()}, variables...)
	var project struct{ Services services }
	check(t, yaml.Unmarshal([]byte(output(t, cmd)), &project))
	return project.Services
}

func TestByDefaultComposeLimitsRobotsAndPublishesOnLoopback(t *testing.T) {
	withEachCompose(t, func(t *testing.T, c compose) {
		core, robot := c.resolve(t)
		ports, _ := yaml.Marshal(core.Ports)
		if len(core.Ports) != 1 || !strings.Contains(string(ports), "127.0.0.1") || len(robot.Ports) > 0 {
			t.Errorf("the core publishes %v, and a robot %v", core.Ports, robot.Ports)
		}
		if robot.CPUs != 0.5 || !slices.Contains([]string{"536870912", "512m"}, robot.MemoryLimit) || robot.Environment["SIM_HOST"] != "core" {
			t.Errorf("a robot is %+v", robot)
		}
		if words := core.arguments(t); lastValue(words, "--map=") != "" || lastValue(words, "--world=") != "" || slices.Contains(words, "--patrol") {
			t.Errorf("the core is given %q", words)
		}
	})
}

func TestTheEntryPointGivesAZenohRobotItsRouter(t *testing.T) {
	programs := testenv.ZenohPrograms(t)
	if !isolate(t) {
		return
	}
	_, settings := compose(testenv.Program(t, "docker-compose", "docker-compose")).resolve(t, "RMW=rmw_zenoh_cpp", "SIM_HOST=localhost")
	core := startCore(t)
	cmd := exec.Command(filepath.Join(testenv.Root(), "containers", "robot", "entrypoint"))
	cmd.Env = []string{"PATH=" + programs + ":" + filepath.Dir(testenv.Binary(t, "rosbridge")) + ":" + os.Getenv("PATH")}
	for name, value := range settings.Environment {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	testenv.Start(t, cmd).Await(`started a Zenoh router" address=127\.0\.0\.1:`)
	awaitMoving(t, 1, func() map[string]robot { return fleet(core) })
}

func TestTheVDA5050ProfileHasAFleetAndABrokerOnLoopback(t *testing.T) {
	withEachCompose(t, func(t *testing.T, c compose) {
		services := c.services(t, "vda5050", "FLEET=7")
		ports, _ := yaml.Marshal(services.Broker.Ports)
		words := services.VDA5050.arguments(t)
		output(t, exec.Command(testenv.Binary(t, "simcore"), append(words, "--help")...))
		if len(services.Broker.Ports) != 1 || !strings.Contains(string(ports), "127.0.0.1") || lastValue(words, "--fleet=") != "7" || lastValue(words, "--mqtt=") != "tcp://broker:1883" {
			t.Errorf("the broker publishes %s, and the core is given %q", ports, words)
		}
	})
}

func TestOnlyAStackThatNeedsROSGetsItsImage(t *testing.T) {
	withEachCompose(t, func(t *testing.T, c compose) {
		for variables, want := range map[string][2]string{
			"":                          {"paddock-robot:bare", ""},
			"DISTRO=humble":             {"paddock-robot:humble", "humble"},
			"RMW=rmw_cyclonedds_cpp":    {"paddock-robot:bare", ""},
			"RMW=rmw_zenoh_cpp":         {"paddock-robot:jazzy", "jazzy"},
			"STACK=nav2":                {"paddock-robot:jazzy", "jazzy"},
			"STACK=slam DISTRO=lyrical": {"paddock-robot:lyrical", "lyrical"},
		} {
			_, robot := c.resolve(t, strings.Fields(variables)...)
			distro, given := robot.Build.Args["DISTRO"]
			if !given || [2]string{robot.Image, distro} != want || robot.Build.Args["ROS_PACKAGES"] != "default" {
				t.Errorf("with %q, %s is built from %v", variables, robot.Image, robot.Build.Args)
			}
		}
	})
}

func TestSettingsFollowTheStackUnlessTheyAreSet(t *testing.T) {
	withEachCompose(t, func(t *testing.T, c compose) {
		core, robot := c.resolve(t, "STACK=nav2", "ROBOT_MEMORY=2g")
		words := core.arguments(t)
		if robot.CPUs <= 1 || !slices.Contains([]string{"2147483648", "2g"}, robot.MemoryLimit) || robot.Environment["BRIDGE_STACK_CLOCK"] != "sim" ||
			!slices.Contains(words, "--patrol") || lastValue(words, "--speed=") != "auto" {
			t.Errorf("the core is given %q, and a robot is %+v", words, robot)
		}
	})
}

// lastValue returns the value that counts of a flag.
func lastValue(words []string, flag string) string {
	for _, word := range slices.Backward(words) {
		if value, found := strings.CutPrefix(word, flag); found {
			return value
		}
	}
	return "no such flag"
}

func TestTheCoreTakesComposesArgumentsAndFindsFilesInItsMounts(t *testing.T) {
	withEachCompose(t, func(t *testing.T, c compose) {
		files := []string{"./site.glb", "./my maps/café.yaml", "../../maps/site.glb", "/data/maps/site.glb"}
		version := path.Base(t.Name())
		if !strings.HasPrefix(version, "1.") { // which needs the "./"
			files = append(files, "maps/site.glb")
		}
		for _, file := range files {
			core, _ := c.resolve(t, "MAP="+file, "WORLD="+file, "MODEL=turtlebot4", "CORE_ARGS=--seed 5")
			words := core.arguments(t)
			output(t, exec.Command(testenv.Binary(t, "simcore"), append(words, "--help")...))
			folder := filepath.Dir(file)
			if !filepath.IsAbs(file) {
				folder = filepath.Join(testenv.Root(), folder)
			}
			for _, flag := range []string{"--map", "--world"} {
				i := slices.IndexFunc(core.Volumes, func(v volume) bool { return v.Target == lastValue(words, flag+"-folder=") })
				if i < 0 || lastValue(words, flag+"=") != file {
					t.Fatalf("the core is given %q, with %+v", words, core.Volumes)
				}
				// Docker cleans a source only if Compose asks it to, as those from 2.30 on always do.
				mount := core.Volumes[i]
				cleaned := mount.Bind.CreateHostPath || !strings.HasPrefix(version, "1.") && !strings.HasPrefix(version, "2.")
				if mount.Source != folder && (mount.Source != file+"/.." || !cleaned) {
					t.Errorf("%s is not in %+v", file, mount)
				}
			}
		}
	})
}

func TestTheCoreTakesItsFilesFromTheMountedFolders(t *testing.T) {
	testenv.StartCore(t, `--map=C:\site\yard.sdf`, "--map-folder="+filepath.Join(testenv.Root(), "tests/gazebo/testdata/yard/worlds"),
		"--world=", "--world-folder=/world").Await("name=yard.sdf")
}

// The images copy only some folders, and a new import from another would break their builds.
func TestTheDockerfilesCopyAllThatTheirProgramsImport(t *testing.T) {
	for program, dockerfile := range map[string]string{"rosbridge": "Dockerfile.control", "simcore": "containers/Dockerfile.core"} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(), dockerfile))
		check(t, err)
		list := exec.Command("go", "list", "-deps", "paddock/"+program)
		for imported := range strings.FieldsSeq(output(t, list)) {
			if parts := strings.Split(imported, "/"); parts[0] == "paddock" && !strings.Contains(string(text), "COPY "+parts[1]+" ") {
				t.Errorf("%s lacks the folder of %s", dockerfile, imported)
			}
		}
	}
}
