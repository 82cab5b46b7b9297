# Linked with the driver and the C library, this makes the stock: a finished program with room left
# in it. compile/graft.c fills that room from a student's object file, and declares `struct stock`
# to match the table here. x86-64 only.

    .set ROOM, 32768

    .text
    .balign 64
code:       .skip ROOM, 0xcc
    .section .rodata
    .balign 64
constants:  .skip ROOM
    .data
    .balign 64
variables:  .skip ROOM

# Among the code, because only there does a function that is chosen at start-up get a fixed address.
    .text
    .balign 4
    .ascii "judge stock v1.."
    .long code, constants, variables, ROOM, __judge_entries

    .macro offer names:vararg
    .irp name, \names
    .long \name
0:  .ascii "\name"
    .skip 28 - (. - 0b)
    .endr
    .endm

# What ordinary solutions call. A name that this C library lacks gets the address 0.
    offer malloc, calloc, realloc, free, abs, labs, llabs, qsort, bsearch, rand, srand, exit, abort
    offer memset, memcpy, memmove, memcmp, strlen, strcmp, strncmp, strcpy, strncpy, strchr
    offer printf, fprintf, sprintf, snprintf, puts, putchar, putc, fputc, fputs, fwrite, fflush
    offer scanf, __isoc99_scanf, __isoc23_scanf, getchar, getc, fgets, fread, stdin, stdout, stderr
    offer atoi, strtol, __isoc23_strtol, fmin, fmax, sqrt, __ctype_b_loc
    offer __assert_fail, __stack_chk_fail
    .skip 32

    .section .note.GNU-stack, "", @progbits
