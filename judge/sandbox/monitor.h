// The supervisor's event loop: launches one program or a pair, and follows them to their end.
#pragma once

#include "sandbox/protocol.h"

// `socket` becomes readable when the run is to be cancelled, and `deaths` is a signalfd for
// SIGCHLD. The programs are gone and reaped on return. False, with the reply's error filled in,
// if the host failed.
bool monitor(const struct request *requests, int socket, int deaths, struct reply *reply);
