"""clients.py KIND URL TOKEN: clients that curl cannot be, for a server that a test has started."""

import http.client
import select
import socket
import sys
import time
from urllib.parse import urlsplit

kind, url, token = sys.argv[1:]
address = urlsplit(url).hostname, urlsplit(url).port
HEADERS = {"Authorization": f"Bearer {token}", "Content-Type": "multipart/form-data; boundary=cut"}
FORM = (
    b'--cut\r\nContent-Disposition: form-data; name="problem"\r\n\r\necho\r\n'
    b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.c"\r\n\r\nint a;\r\n'
    b'--cut\r\nContent-Disposition: form-data; name="file"; filename="b.c"\r\n\r\nint b;\r\n--cut--'
)


def post(body):
    connection = http.client.HTTPConnection(*address, timeout=60)
    connection.request("POST", "/api/submissions", body, HEADERS)
    return connection.getresponse().status


def begin_upload(length):
    """Returns the socket, and the status that the headers alone get."""
    client = socket.create_connection(address, timeout=60)
    headers = {**HEADERS, "Host": "localhost", "Content-Length": length, "Expect": "100-continue"}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    client.sendall(f"POST /api/submissions HTTP/1.1\r\n{lines}\r\n".encode())
    return client, int(client.recv(4096).split()[1])


def cut():
    print(*sorted({post(FORM[:length]) for length in range(len(FORM))}), post(FORM))


def eager():
    print(post(bytes(20 << 20)), begin_upload(1 << 40)[1])


def patient():
    """Prints the seconds between which the form went, give or take a tick of the kernel."""
    connection = http.client.HTTPConnection(*address, timeout=60)
    before = time.time()
    connection.request("POST", "/api/submissions", FORM, HEADERS)
    print(int(before - 0.1), int(time.time() + 0.1), flush=True)
    assert connection.getresponse().status == 202


def idle():
    clients = [socket.create_connection(address, timeout=60) for _ in range(700)]
    print(post(FORM), len(clients[0].recv(1)))


def unfinished():
    uploads = [begin_upload(1000) for _ in range(9)]
    print(*(status for _, status in uploads))


def drip():
    clients = [socket.create_connection(address), begin_upload(1000)[0]]
    clients[0].sendall(b"GET /")
    for _ in range(60):
        ended = select.select(clients, [], [], 1)[0]
        clients = [client for client in clients if client not in ended]
        if not clients:
            break
        for client in clients:
            client.sendall(b"a")
    print(len(clients))


{client.__name__: client for client in (cut, eager, patient, idle, unfinished, drip)}[kind]()
