CFLAGS = -Wall -O2

tinysh: src/main.o src/command.o
	$(CC) -o $@ $^

src/main.o src/command.o: src/command.h
