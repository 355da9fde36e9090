// The test peer on Cyclone DDS, which also checks each sample against its type in types.idl.
#include <dds/dds.h>
#include <dds/ddsi/ddsi_cdrstream.h>
#include <dds/ddsi/ddsi_serdata.h>

#include <map>
#include <stdexcept>

#include "peer.h"
#include "types.h"

namespace {

dds_entity_t participant;
std::map<std::string, dds_entity_t> writers;

dds_return_t check(dds_return_t result) {
  if (result < 0) throw std::runtime_error(dds_strretcode(result));
  return result;
}

const dds_topic_descriptor_t* type_of(const Topic& topic) {
  for (auto type : {
           &diagnostic_msgs_msg_dds__DiagnosticArray__desc,
           &geometry_msgs_msg_dds__Twist__desc,
           &geometry_msgs_msg_dds__TwistStamped__desc,
           &nav_msgs_msg_dds__Odometry__desc,
           &rosgraph_msgs_msg_dds__Clock__desc,
           &sensor_msgs_msg_dds__CompressedImage__desc,
           &sensor_msgs_msg_dds__Image__desc,
           &sensor_msgs_msg_dds__Imu__desc,
           &sensor_msgs_msg_dds__JointState__desc,
           &sensor_msgs_msg_dds__LaserScan__desc,
           &sensor_msgs_msg_dds__Range__desc,
           &std_msgs_msg_dds__Bool__desc,
           &std_msgs_msg_dds__String__desc,
           &std_srvs_srv_dds__Trigger_Request__desc,
           &std_srvs_srv_dds__Trigger_Response__desc,
           &tf2_msgs_msg_dds__TFMessage__desc,
       }) {
    if (topic.type == type->m_typename) return type;
  }
  throw std::runtime_error("types.idl lacks " + topic.type);
}

void take_all(dds_entity_t reader, void* topic) {
  ddsi_serdata* data;
  dds_sample_info_t info;
  while (check(dds_takecdr(reader, &data, 1, &info, DDS_ANY_STATE)) > 0) {
    if (info.valid_data) {
      Bytes sample(ddsi_serdata_size(data));
      ddsi_serdata_to_ser(data, 0, sample.size(), sample.data());
      on_sample(*static_cast<Topic*>(topic), sample, 0);
    }
    ddsi_serdata_unref(data);
  }
}

template <class Status>
void report_match(dds_entity_t, Status status, void* topic) {
  on_match(*static_cast<Topic*>(topic), status.current_count);
}

dds_entity_t open(const Topic& topic, decltype(dds_create_reader) create) {
  auto qos = dds_create_qos();
  dds_qset_reliability(qos, topic.reliable ? DDS_RELIABILITY_RELIABLE : DDS_RELIABILITY_BEST_EFFORT, DDS_SECS(60));
  dds_qset_durability(qos, topic.latched ? DDS_DURABILITY_TRANSIENT_LOCAL : DDS_DURABILITY_VOLATILE);
  dds_qset_history(qos, DDS_HISTORY_KEEP_LAST, 400);
  auto listener = dds_create_listener(const_cast<Topic*>(&topic));
  dds_lset_data_available(listener, take_all);
  dds_lset_subscription_matched(listener, report_match);
  dds_lset_publication_matched(listener, report_match);
  auto handle = check(dds_create_topic(participant, type_of(topic), topic.name.c_str(), nullptr, nullptr));
  auto endpoint = check(create(participant, handle, qos, listener));
  dds_delete_listener(listener);
  dds_delete_qos(qos);
  return endpoint;
}

}  // namespace

void join_domain() { participant = check(dds_create_participant(domain_id(), nullptr, nullptr)); }

void leave_domain() { dds_delete(participant); }

void open_reader(const Topic& topic) { open(topic, dds_create_reader); }

void open_writer(const Topic& topic) { writers[topic.name] = open(topic, dds_create_writer); }

void write_sample(const Topic& topic, Bytes& sample) {
  auto type = type_of(topic);
  auto body = reinterpret_cast<unsigned char*>(sample.data()) + 4;
  dds_istream_t stream{body, uint32_t(sample.size() - 4), 0, CDR_ENC_VERSION_1};
  auto typed = static_cast<char*>(dds_alloc(type->m_size));
  dds_stream_read(&stream, typed, type->m_ops);
  check(dds_write(writers.at(topic.name), typed));
  dds_sample_free(typed, type, DDS_FREE_ALL);
}
