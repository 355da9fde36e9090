// The test peer on Fast DDS. Service calls are framed as rmw_fastrtps frames them.
#include <algorithm>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/DataWriterListener.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>

#include "peer.h"

namespace fast = eprosima::fastdds::dds;
namespace rtps = eprosima::fastrtps::rtps;

namespace {

struct BytesType : fast::TopicDataType {
  explicit BytesType(const std::string& name) {
    setName(name.c_str());
    m_typeSize = 1024;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }
  bool serialize(void* data, rtps::SerializedPayload_t* payload) override {
    auto& bytes = *static_cast<Bytes*>(data);
    std::copy(bytes.begin(), bytes.end(), payload->data);
    payload->length = bytes.size();
    return true;
  }
  bool deserialize(rtps::SerializedPayload_t* payload, void* data) override {
    static_cast<Bytes*>(data)->assign(payload->data, payload->data + payload->length);
    return true;
  }
  std::function<uint32_t()> getSerializedSizeProvider(void* data) override {
    return [data] { return static_cast<Bytes*>(data)->size(); };
  }
  void* createData() override { return new Bytes; }
  void deleteData(void* data) override { delete static_cast<Bytes*>(data); }
  bool getKey(void*, rtps::InstanceHandle_t*, bool) override { return false; }
};

struct Listener : fast::DataReaderListener, fast::DataWriterListener {
  const Topic& topic;
  explicit Listener(const Topic& topic) : topic(topic) {}

  void on_subscription_matched(fast::DataReader*, const fast::SubscriptionMatchedStatus& status) override {
    on_match(topic, status.current_count);
  }
  void on_publication_matched(fast::DataWriter*, const fast::PublicationMatchedStatus& status) override {
    on_match(topic, status.current_count);
  }
  void on_data_available(fast::DataReader* reader) override {
    Bytes sample;
    fast::SampleInfo info;
    while (reader->take_next_sample(&sample, &info) == ReturnCode_t::RETCODE_OK) {
      auto& request = info.related_sample_identity;
      bool ours = request.writer_guid() == reader->guid();
      if (info.valid_data) on_sample(topic, sample, ours ? request.sequence_number().to64long() : 0);
    }
  }
};

fast::DomainParticipant* participant;
fast::Subscriber* subscriber;
fast::Publisher* publisher;
std::map<std::string, fast::DataWriter*> writers;
rtps::GUID_t reply_reader;

template <class T>
T* check(T* entity) {
  if (!entity) throw std::runtime_error("Fast DDS refused to create an entity");
  return entity;
}

fast::Topic* open_topic(const Topic& topic) {
  if (participant->find_type(topic.type).empty()) participant->register_type(fast::TypeSupport(new BytesType(topic.type)));
  return check(participant->create_topic(topic.name, topic.type, fast::TOPIC_QOS_DEFAULT));
}

template <class QoS>
QoS qos_for(const Topic& topic, QoS qos) {
  qos.reliability().kind = topic.reliable ? fast::RELIABLE_RELIABILITY_QOS : fast::BEST_EFFORT_RELIABILITY_QOS;
  qos.durability().kind = topic.latched ? fast::TRANSIENT_LOCAL_DURABILITY_QOS : fast::VOLATILE_DURABILITY_QOS;
  qos.history().depth = 400;
  qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  return qos;
}

}  // namespace

void join_domain() {
  participant = check(fast::DomainParticipantFactory::get_instance()->create_participant(domain_id(), fast::PARTICIPANT_QOS_DEFAULT));
  subscriber = check(participant->create_subscriber(fast::SUBSCRIBER_QOS_DEFAULT));
  publisher = check(participant->create_publisher(fast::PUBLISHER_QOS_DEFAULT));
}

void leave_domain() {
  participant->delete_contained_entities();
  fast::DomainParticipantFactory::get_instance()->delete_participant(participant);
}

void open_reader(const Topic& topic) {
  auto qos = qos_for(topic, fast::DATAREADER_QOS_DEFAULT);
  auto reader = check(subscriber->create_datareader(open_topic(topic), qos, new Listener(topic)));
  if (topic.name.rfind("rr/", 0) == 0) reply_reader = reader->guid();
}

void open_writer(const Topic& topic) {
  auto qos = qos_for(topic, fast::DATAWRITER_QOS_DEFAULT);
  qos.reliable_writer_qos().times.heartbeatPeriod = 0.1;  // by default a lost last sample waits 3 s
  writers[topic.name] = check(publisher->create_datawriter(open_topic(topic), qos, new Listener(topic)));
}

void write_sample(const Topic& topic, Bytes& sample) {
  rtps::WriteParams params;
  if (topic.name.rfind("rq/", 0) == 0) params.related_sample_identity().writer_guid() = reply_reader;
  if (!writers.at(topic.name)->write(&sample, params)) throw std::runtime_error("Fast DDS refused a sample");
}
