// The interface between the test peer's commands and a DDS implementation.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

using Bytes = std::vector<char>;  // CDR, with its encapsulation

struct Topic {
  std::string name;
  std::string type;
  bool reliable;
  bool latched;
  std::string layout;
};

inline int domain_id() {
  const char* text = std::getenv("ROS_DOMAIN_ID");
  return text ? std::atoi(text) : 0;
}

// Each vendor's file defines these. They throw on failure.
void join_domain();
void leave_domain();
void open_reader(const Topic& topic);
void open_writer(const Topic& topic);
void write_sample(const Topic& topic, Bytes& sample);

// The vendor's threads call these. Related is the number of the request that a sample
// answers, where the vendor carries that beside the sample, and otherwise 0.
void on_match(const Topic& topic, int count);
void on_sample(const Topic& topic, Bytes& sample, int64_t related);
