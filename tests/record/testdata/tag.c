// Prints the id, the position and two entries of the rotation of each tag that AprilTag finds in a grey image on its standard input.
//
// usage: tag WIDTH HEIGHT FX FY CX CY SIZE
#include <apriltag/apriltag.h>
#include <apriltag/apriltag_pose.h>
#include <apriltag/tag36h11.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 8) return 2;
  image_u8_t *image = image_u8_create(atoi(argv[1]), atoi(argv[2]));
  for (int row = 0; row < image->height; row++)
    if (fread(image->buf + row * image->stride, image->width, 1, stdin) != 1) return 1;
  apriltag_detector_t *detector = apriltag_detector_create();
  apriltag_detector_add_family(detector, tag36h11_create());
  zarray_t *found = apriltag_detector_detect(detector, image);
  for (int i = 0; i < zarray_size(found); i++) {
    apriltag_detection_info_t info = {.fx = atof(argv[3]), .fy = atof(argv[4]), .cx = atof(argv[5]), .cy = atof(argv[6]), .tagsize = atof(argv[7])};
    zarray_get(found, i, &info.det);
    apriltag_pose_t pose;
    estimate_tag_pose(&info, &pose);
    printf("%d %f %f %f %f %f\n", info.det->id, pose.t->data[0], pose.t->data[1], pose.t->data[2], pose.R->data[2], pose.R->data[4]);
  }
  return 0;
}
