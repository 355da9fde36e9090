//go:build mujoco && cgo

package physics

/*
// `make mujoco` puts the library in .cache/mujoco, where tests find it, and
// `make soccer3d` copies it to bin/lib.
#cgo CFLAGS: -I${SRCDIR}/../../../../../.cache/mujoco/include
#cgo linux LDFLAGS: -Wl,-rpath,$ORIGIN/lib
#cgo LDFLAGS: -L${SRCDIR}/../../../../../.cache/mujoco/lib -Wl,-rpath,${SRCDIR}/../../../../../.cache/mujoco/lib -lmujoco

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <mujoco/mujoco.h>

enum { ERROR_SIZE = 512 };

// MuJoCo's own handlers write a log file into the working folder, and exit on an error.
static _Thread_local jmp_buf *escape;
static _Thread_local char *message;

static void on_warning(const char *text) {}

static void on_error(const char *text) {
	if (!escape) {
		fprintf(stderr, "MuJoCo: %s\n", text);
		exit(1);
	}
	snprintf(message, ERROR_SIZE, "%s", text);
	longjmp(*escape, 1);
}

static void set_handlers(void) {
	mju_user_warning = on_warning;
	mju_user_error = on_error;
}

// attach adds a copy of a robot to the world, and returns 0 if it cannot.
static int attach(mjSpec *world, mjSpec *robot, int number) {
	char prefix[16];
	snprintf(prefix, sizeof prefix, "%d/", number);
	mjs_setDeepCopy(world, 1);
	mjsFrame *frame = mjs_addFrame(mjs_findBody(world, "world"), NULL);
	return mjs_attach(frame->element, mjs_findBody(robot, "0")->element, prefix, "") != NULL;
}

// Robots that are beamed into each other make thousands of contacts, and then one step of
// the Newton solver takes many seconds. No tackle comes near this many, so beyond it a
// rough and cheap solver pushes them apart.
enum { PILE_CONTACTS = 200, PILE_ITERATIONS = 10 };

static void choose_solver(mjModel *model, const mjData *data) {
	int between_robots = 0;
	for (int i = 0; i < data->ncon; i++) {
		int a = model->body_treeid[model->geom_bodyid[data->contact[i].geom[0]]];
		int b = model->body_treeid[model->geom_bodyid[data->contact[i].geom[1]]];
		between_robots += a >= 0 && b >= 0 && a != b;
	}
	mjOption usual;
	mj_defaultOption(&usual);
	int piled = between_robots > PILE_CONTACTS;
	model->opt.solver = piled ? mjSOL_CG : usual.solver;
	model->opt.iterations = piled ? PILE_ITERATIONS : usual.iterations;
}

// run returns 0 after an error, which it describes.
static int run(mjModel *model, mjData *data, int advance, int sense, char *error) {
	jmp_buf here;
	if (setjmp(here)) {
		escape = NULL;
		return 0;
	}
	escape = &here;
	message = error;
	model->opt.disableflags &= ~mjDSBL_SENSOR;
	if (!sense) model->opt.disableflags |= mjDSBL_SENSOR;
	// Together these are mj_step. Unlike mj_step2, they never leave the accelerometer stale.
	mj_step1(model, data);
	choose_solver(model, data);
	mj_forwardSkip(model, data, mjSTAGE_VEL, 0);
	if (advance) mj_Euler(model, data);
	escape = NULL;
	return 1;
}
*/
import "C"

import (
	"fmt"
	"unsafe"
)

func init() { C.set_handlers() }

// Version returns MuJoCo's version.
func Version() (string, error) { return C.GoString(C.mj_versionString()), nil }

// engine is one compiled model and its state.
type engine struct {
	arrays
	model *C.mjModel
	data  *C.mjData
}

type errorText [C.ERROR_SIZE]C.char

func (t *errorText) err() error { return fmt.Errorf("MuJoCo: %s", C.GoString(&t[0])) }

func floats(first *C.mjtNum, count int) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(first)), count)
}

func parse(mjcf string) (*C.mjSpec, error) {
	xml := C.CString(mjcf)
	defer C.free(unsafe.Pointer(xml))
	var text errorText
	if spec := C.mj_parseXMLString(xml, nil, &text[0], C.ERROR_SIZE); spec != nil {
		return spec, nil
	}
	return nil, text.err()
}

// compile puts the robots into the world. They come as separate documents because
// MuJoCo's parser takes time in the square of a document's bodies.
func compile(worldMJCF string, robotMJCFs []string) (*engine, error) {
	world, err := parse(worldMJCF)
	if err != nil {
		return nil, err
	}
	defer C.mj_deleteSpec(world)
	failure := func() error { return fmt.Errorf("MuJoCo: %s", C.GoString(C.mjs_getError(world))) }
	parsed := map[string]*C.mjSpec{}
	for n, mjcf := range robotMJCFs {
		if parsed[mjcf] == nil {
			parsed[mjcf], err = parse(mjcf)
			if err != nil {
				return nil, err
			}
			defer C.mj_deleteSpec(parsed[mjcf])
		}
		if C.attach(world, parsed[mjcf], C.int(n)) == 0 {
			return nil, failure()
		}
	}
	m := C.mj_compile(world, nil)
	if m == nil {
		return nil, failure()
	}
	return newEngine(m), nil
}

func newEngine(m *C.mjModel) *engine {
	d := C.mj_makeData(m)
	return &engine{model: m, data: d, arrays: arrays{
		positions:        floats(d.qpos, int(m.nq)),
		velocities:       floats(d.qvel, int(m.nv)),
		warmStart:        floats(d.qacc_warmstart, int(m.nv)),
		forces:           floats(d.qfrc_applied, int(m.nv)),
		bodyPositions:    floats(d.xpos, 3*int(m.nbody)),
		bodyOrientations: floats(d.xquat, 4*int(m.nbody)),
		sensors:          floats(d.sensordata, int(m.nsensordata)),
		ballGeom:         int(unsafe.Slice(m.body_geomadr, m.nbody)[ballBody]),
	}}
}

// step advances by one substep, and updates the sensors if asked to.
func (e *engine) step(sense bool) error {
	if sense {
		return e.run(1, 1)
	}
	return e.run(1, 0)
}

// forward works out poses, contacts and sensors without advancing.
func (e *engine) forward() error { return e.run(0, 1) }

func (e *engine) run(advance, sense C.int) error {
	var text errorText
	if C.run(e.model, e.data, advance, sense, &text[0]) == 0 {
		return text.err()
	}
	return nil
}

// touchingBall returns the geoms that were in contact with the ball at the start of the latest step.
func (e *engine) touchingBall() []int {
	var geoms []int
	contacts := unsafe.Slice(e.data.contact, e.data.ncon)
	for i := range contacts {
		if a, b := int(contacts[i].geom[0]), int(contacts[i].geom[1]); a == e.ballGeom {
			geoms = append(geoms, b)
		} else if b == e.ballGeom {
			geoms = append(geoms, a)
		}
	}
	return geoms
}

func (e *engine) close() {
	C.mj_deleteData(e.data)
	C.mj_deleteModel(e.model)
	*e = engine{}
}
