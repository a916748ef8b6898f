#include "driver/driver.h"

int main(int argc, char** argv) { return sigilc::driver::run(argc, argv); }
