// Casts the rays of a `simcore bench lidar` or `bench camera` dump with Embree 4 on one thread, and
// prints as JSON its speed in the best mode and how its ranges compare with the file's.
//
// usage: peer DUMP SECONDS, where SECONDS is the least time for each measurement.
#include <embree4/rtcore.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __SSE3__
#include <pmmintrin.h>
#endif

enum { widest = 16 };

static struct {
  char magic[12];
  uint32_t version, triangles, poses, columns, rings;
  double angle_min, angle_step, elevation_min, elevation_step, z, range;
} dump;

typedef struct { double x, y, theta; } pose;
typedef struct { RTCScene scene; const char *quality; int width; bool coherent; } mode;

static size_t rays;
static float *vertices, *expected, *ranges;
static size_t *place; // of each ray among the expected ranges
static pose *poses;
static float *beam_x, *beam_y, *beam_z; // directions at heading 0

static void fail(const char *message) {
  fprintf(stderr, "peer: %s\n", message);
  exit(1);
}

// The spare room lets the last packet, and Embree's own loads, run past the end.
static void *allocate(size_t count, size_t size) {
  void *p = calloc(count + widest, size);
  if (!p) fail("out of memory");
  return p;
}

static void *read_array(FILE *file, size_t count, size_t size) {
  void *p = allocate(count, size);
  if (fread(p, size, count, file) != count) fail("the dump is cut short");
  return p;
}

// tiled orders an image's pixels so that packets of 4, 8 and 16 are tiles of 2 by 2, 4 by 2 and 4 by 4.
static size_t tiled(size_t i) {
  size_t tile = i / 16, across = dump.columns / 4;
  return (tile / across * 4 + (i >> 1 & 1) + (i >> 2 & 2)) * dump.columns + tile % across * 4 + (i & 1) + (i >> 1 & 2);
}

static void load(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file || fread(&dump, sizeof dump, 1, file) != 1) fail("cannot read the dump");
  if (memcmp(dump.magic, "paddock-rays", sizeof dump.magic) || dump.version < 1 || dump.version > 2) fail("not a dump of version 1 or 2");
  rays = (size_t)dump.columns * dump.rings;
  vertices = read_array(file, 9 * (size_t)dump.triangles, sizeof(float));
  poses = read_array(file, dump.poses, sizeof(pose));
  expected = read_array(file, dump.poses * rays, sizeof(float));
  fclose(file);

  float **tables[] = {&ranges, &beam_x, &beam_y, &beam_z};
  for (int i = 0; i < 4; i++) *tables[i] = allocate(rays, sizeof(float));
  place = allocate(rays, sizeof(size_t));
  const bool camera = dump.version == 2;
  if (camera && (dump.columns % 4 || dump.rings % 4)) fail("an image's sides must be multiples of 4");
  for (size_t i = 0; i < rays + widest; i++) {
    place[i] = camera ? tiled(i % rays) : i % rays;
    double around = dump.angle_min + place[i] % dump.columns * dump.angle_step;
    double up = dump.elevation_min + place[i] / dump.columns * dump.elevation_step;
    // A camera's rays go one metre ahead, so that a hit's parameter is its depth.
    if (camera) beam_x[i] = 1, beam_y[i] = around, beam_z[i] = up;
    else beam_x[i] = cos(up) * cos(around), beam_y[i] = cos(up) * sin(around), beam_z[i] = sin(up);
  }
}

static RTCScene build(RTCDevice device, enum RTCBuildQuality quality) {
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  size_t corners = 3 * (size_t)dump.triangles;
  rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices, 0, 12, corners);
  uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, dump.triangles);
  if (!indices) fail("Embree made no index buffer");
  for (size_t i = 0; i < corners; i++) indices[i] = i;
  rtcSetGeometryBuildQuality(mesh, quality);
  rtcCommitGeometry(mesh);
  RTCScene scene = rtcNewScene(device);
  rtcSetSceneBuildQuality(scene, quality);
  rtcAttachGeometry(scene, mesh);
  rtcReleaseGeometry(mesh);
  rtcCommitScene(scene);
  if (rtcGetDeviceError(device) != RTC_ERROR_NONE) fail("Embree could not build the scene");
  return scene;
}

// Packets hold neighbouring beams of a ring, or a tile of pixels, which are the most alike.
#define CAST_PACKETS(N)                                                            \
  for (size_t first = 0; first < rays; first += N) {                               \
    struct RTCRayHit##N packet;                                                    \
    _Alignas(64) int valid[N];                                                     \
    for (int i = 0; i < N; i++) {                                                  \
      valid[i] = first + i < rays ? -1 : 0;                                        \
      packet.ray.org_x[i] = x, packet.ray.org_y[i] = y, packet.ray.org_z[i] = z;   \
      packet.ray.dir_x[i] = c * beam_x[first + i] - s * beam_y[first + i];         \
      packet.ray.dir_y[i] = s * beam_x[first + i] + c * beam_y[first + i];         \
      packet.ray.dir_z[i] = beam_z[first + i];                                     \
      packet.ray.tnear[i] = 0, packet.ray.tfar[i] = range, packet.ray.time[i] = 0; \
      packet.ray.mask[i] = ~0u, packet.ray.flags[i] = 0;                           \
      packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;                              \
    }                                                                              \
    rtcIntersect##N(valid, m.scene, &packet, &arguments);                          \
    memcpy(ranges + first, packet.ray.tfar, sizeof packet.ray.tfar);               \
  }

// scan fills ranges. A miss is left at the lidar's range.
static void scan(mode m, pose p) {
  struct RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = m.coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
  arguments.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;
  const float x = p.x, y = p.y, z = dump.z, range = dump.range, c = cos(p.theta), s = sin(p.theta);
  switch (m.width) {
  case 4: CAST_PACKETS(4) break;
  case 8: CAST_PACKETS(8) break;
  case 16: CAST_PACKETS(16) break;
  default:
    for (size_t i = 0; i < rays; i++) {
      struct RTCRayHit one;
      one.ray = (struct RTCRay){.org_x = x, .org_y = y, .org_z = z, .tfar = range, .mask = ~0u,
                                .dir_x = c * beam_x[i] - s * beam_y[i], .dir_y = s * beam_x[i] + c * beam_y[i], .dir_z = beam_z[i]};
      one.hit.geomID = RTC_INVALID_GEOMETRY_ID;
      rtcIntersect1(m.scene, &one, &arguments);
      ranges[i] = one.ray.tfar;
    }
  }
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

// speed scans the first count poses round and round, and returns rays a second.
static double speed(mode m, size_t count, double seconds) {
  double start = now(), scans = 0;
  do {
    for (size_t i = 0; i < count; i++) scan(m, poses[i]);
    scans += count;
  } while (now() - start < seconds);
  return scans * rays / (now() - start);
}

// best_mode tries every mode on a sample of the poses, twice, as the first try is cold.
static mode best_mode(RTCDevice device, double seconds) {
  mode best = {0}, builds[] = {{.scene = build(device, RTC_BUILD_QUALITY_MEDIUM), .quality = "medium"},
                               {.scene = build(device, RTC_BUILD_QUALITY_HIGH), .quality = "high"}};
  const int widths[] = {1, 4, 8, 16};
  double most = 0;
  size_t sample = fmin(dump.poses, 1 + 400000 * seconds / rays);
  for (int i = 0; i < 2 * 4 * 2 * 2; i++) {
    mode m = builds[i / 16];
    m.width = widths[i / 4 % 4], m.coherent = i / 2 % 2;
    double rate = speed(m, sample, seconds / 20);
    if (rate > most) most = rate, best = m;
  }
  return best;
}

int main(int argc, char **argv) {
  if (argc != 3) fail("usage: peer DUMP SECONDS");
#ifdef __SSE3__
  // Embree's manual asks for these, for speed.
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
  load(argv[1]);
  double seconds = atof(argv[2]);
  RTCDevice device = rtcNewDevice("threads=1");
  if (!device) fail("Embree does not start");
  mode best = best_mode(device, seconds);

  const double millimetre = 0.001;
  double sum = 0, agreeing = 0, total = (double)dump.poses * rays;
  for (size_t p = 0; p < dump.poses; p++) {
    scan(best, poses[p]);
    for (size_t i = 0; i < rays; i++) {
      sum += ranges[i];
      agreeing += fabs(ranges[i] - fmin(expected[p * rays + place[i]], dump.range)) <= millimetre;
    }
  }
  double rate = fmax(speed(best, dump.poses, seconds / 2), speed(best, dump.poses, seconds / 2));
  printf("{\"version\": \"%s\", \"mode\": \"%d wide, %s, %s quality\", \"rays_per_second\": %.0f, \"mean_range\": %.6f, \"agreement\": %.8f}\n",
         RTC_VERSION_STRING, best.width, best.coherent ? "coherent" : "incoherent", best.quality, rate, sum / total, agreeing / total);
  return 0;
}
