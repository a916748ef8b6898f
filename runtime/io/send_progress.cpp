// A file of its own, because <linux/tcp.h> conflicts with the <netinet/tcp.h> that libuv includes.
#include "sigil/io/send_progress.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <linux/tcp.h>

namespace sigil::io {

SendProgress getSendProgress(int fd) {
  tcp_info statistics{};
  socklen_t size = sizeof statistics;
  ::getsockopt(fd, IPPROTO_TCP, TCP_INFO, &statistics, &size);
  return {statistics.tcpi_bytes_acked, statistics.tcpi_last_data_sent};
}

} // namespace sigil::io
