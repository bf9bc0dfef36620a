/* server_file.h: reads a plain or gzipped file on the server's disk, or in a large object. */
#ifndef FORMATS_SERVER_FILE_H
#define FORMATS_SERVER_FILE_H

typedef struct ServerFile ServerFile;

/*
 * Needs the privileges of pg_read_server_files. The file lives in the current memory context, and
 * is closed with it at the latest.
 */
extern ServerFile *server_file_open(const char *path);

/* The server checks the caller's privileges, and closes it with the transaction at the latest. */
extern ServerFile *server_file_open_large_object(Oid object);

extern void server_file_close(ServerFile *file);

/*
 * Gives fewer bytes than wanted only at the end. A gzip file may have several members and be padded
 * with zeros; damage to any member, and anything else after the last, raises 22P02.
 */
extern size_t server_file_read(ServerFile *file, char *into, size_t wanted);

/* Both count the bytes as they are stored. */
extern int64 server_file_size(const ServerFile *file);
extern int64 server_file_offset(const ServerFile *file);

/* Reports errno for a file that could not be opened for "reading" or "writing". */
extern void fail_to_open(const char *path, const char *purpose) __attribute__((noreturn));

#endif
