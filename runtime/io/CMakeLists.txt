find_path(LLHTTP_INCLUDE_DIR llhttp.h PATHS /usr/share/include/llhttp REQUIRED)
find_path(LLHTTP_SOURCE_DIR llhttp.c PATHS /usr/share/llhttp REQUIRED)

# Each archive names the shared libraries that it needs, so a program links only those of the modules that it calls.
sigil_add_runtime(program
  SOURCES ../native/program.cpp ../native/terminal.cpp
  MODULES program nodeProcess terminal)
sigil_add_runtime(io
  SOURCES loop.cpp handles.cpp deadline.cpp wait.cpp descriptor_budget.cpp bytes.cpp file_*.cpp spawn.cpp child.cpp
          socket.cpp send_progress.cpp listener.cpp http_headers.cpp http_charset.cpp
          ../native/file.cpp ../native/input.cpp ../native/process.cpp ../native/tcpClient.cpp
  USES fiber program LINK -luv
  MODULES file input process tcpClient)
sigil_add_runtime(file_digest
  SOURCES ../native/fileDigest.cpp
  USES io LINK -lcrypto
  MODULES fileDigest)
sigil_add_runtime(http_client
  SOURCES curl_driver.cpp http_fetch.cpp http_compression.cpp ../native/httpClient.cpp
  USES io url LINK -lcurl -lbrotlidec -lz -lzstd
  MODULES httpClient)
sigil_add_runtime(http_server
  SOURCES http_connection.cpp ../native/httpServer.cpp ${LLHTTP_SOURCE_DIR}/*.c
  INCLUDES ${LLHTTP_INCLUDE_DIR}
  USES io CATCHES_FAULTS
  MODULES httpServer)
sigil_add_runtime(tcp_server
  SOURCES ../native/tcpServer.cpp
  USES io CATCHES_FAULTS
  MODULES tcpServer)
