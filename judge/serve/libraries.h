// libmicrohttpd and GnuTLS, on demand. A function that is not listed here does not link.
#pragma once

#include <gnutls/x509.h>
#include <microhttpd.h>

#include "base/on_demand.h"

#define MICROHTTPD(function) ON_DEMAND("libmicrohttpd.so.12", function)
#define MHD_add_response_header MICROHTTPD(MHD_add_response_header)
#define MHD_create_post_processor MICROHTTPD(MHD_create_post_processor)
#define MHD_create_response_from_buffer MICROHTTPD(MHD_create_response_from_buffer)
#define MHD_create_response_from_fd MICROHTTPD(MHD_create_response_from_fd)
#define MHD_destroy_post_processor MICROHTTPD(MHD_destroy_post_processor)
#define MHD_destroy_response MICROHTTPD(MHD_destroy_response)
#define MHD_get_connection_info MICROHTTPD(MHD_get_connection_info)
#define MHD_get_reason_phrase_for MICROHTTPD(MHD_get_reason_phrase_for)
#define MHD_http_unescape MICROHTTPD(MHD_http_unescape)
#define MHD_lookup_connection_value MICROHTTPD(MHD_lookup_connection_value)
#define MHD_post_process MICROHTTPD(MHD_post_process)
#define MHD_queue_response MICROHTTPD(MHD_queue_response)
#define MHD_start_daemon MICROHTTPD(MHD_start_daemon)
#define MHD_stop_daemon MICROHTTPD(MHD_stop_daemon)

#define GNUTLS(function) ON_DEMAND("libgnutls.so.30", function)
#define gnutls_x509_crt_deinit GNUTLS(gnutls_x509_crt_deinit)
#define gnutls_x509_crt_get_subject_alt_name GNUTLS(gnutls_x509_crt_get_subject_alt_name)
#define gnutls_x509_crt_import GNUTLS(gnutls_x509_crt_import)
#define gnutls_x509_crt_init GNUTLS(gnutls_x509_crt_init)
