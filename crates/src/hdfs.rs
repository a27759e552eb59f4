//! The blocking client of hdfs-native. `src/fs/hdfs/crate.h` declares these functions and types.
//!
//! C++ passes live objects only, so pointers appear here as references and boxes.

use std::collections::VecDeque;
use std::ffi::{CStr, c_char, c_void};
use std::io::ErrorKind;
use std::panic::{self, AssertUnwindSafe};
use std::{mem, slice};

use hdfs_native::acl::AclEntry;
use hdfs_native::client::FileStatus;
use hdfs_native::sync::{Client, ClientBuilder, FileReadStream, FileReader, FileWriter};
use hdfs_native::{HdfsError, Result, WriteOptions};

/// The buffer of the crate `bytes`, which hdfs-native uses and does not export.
type Bytes = <<FileReadStream as Iterator>::Item as IntoIterator>::Item;

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl Text {
    fn get<'a>(self) -> Result<&'a str> {
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map_err(|_| HdfsError::InvalidPath("HDFS takes only names in UTF-8".into()))
    }

    fn unless_empty<'a>(self) -> Result<Option<&'a str>> {
        Ok(Some(self.get()?).filter(|text| !text.is_empty()))
    }

    fn lossy(self) -> String {
        unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into()
    }
}

#[repr(C)]
pub struct View(*const u8, usize);

fn view(text: &str) -> View {
    View(text.as_ptr(), text.len())
}

#[repr(C)]
pub struct Receiver<T> {
    context: *mut c_void,
    take: extern "C" fn(*mut c_void, &T),
}

impl<T> Receiver<T> {
    fn give(&self, item: &T) {
        (self.take)(self.context, item);
    }
}

#[repr(C)]
pub enum Cause {
    Other,
    Exception,
    Network,
    Timeout,
    DataNode,
    Login,
}

#[repr(C)]
pub struct Failure {
    cause: Cause,
    class_name: View,
    message: View,
}

type OnFailure = Receiver<Failure>;

fn describe(error: HdfsError) -> (Cause, String, String) {
    let exception = |class: &str, message| (Cause::Exception, class.into(), message);
    let plain = |cause, message| (cause, String::new(), message);
    match error {
        HdfsError::RPCError(class, message) | HdfsError::FatalRPCError(class, message) => {
            exception(&class, message)
        }
        HdfsError::FileNotFound(message) => exception("FileNotFoundException", message),
        HdfsError::PermissionDenied(message) => exception("AccessControlException", message),
        HdfsError::AlreadyExists(message) => exception("FileAlreadyExistsException", message),
        HdfsError::IOError(io) if io.kind() == ErrorKind::TimedOut => {
            plain(Cause::Timeout, io.to_string())
        }
        HdfsError::IOError(io) => plain(Cause::Network, io.to_string()),
        HdfsError::DataTransferError(message) => plain(Cause::DataNode, message),
        HdfsError::GSSAPIError(_, _, message) | HdfsError::SASLError(message) => {
            plain(Cause::Login, message)
        }
        HdfsError::NoSASLMechanism => plain(Cause::Login, error.to_string()),
        _ => plain(Cause::Other, error.to_string()),
    }
}

/// No panic may unwind into C++.
fn guarded(on_failure: &OnFailure, call: impl FnOnce() -> Result<()>) {
    let (cause, class_name, message) = match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => describe(error),
        Err(payload) => {
            let owned = payload.downcast_ref::<String>().map(String::as_str);
            let words = owned.or(payload.downcast_ref::<&str>().copied());
            let message = format!("the HDFS client broke down: {}", words.unwrap_or("?"));
            (Cause::Other, String::new(), message)
        }
    };
    on_failure.give(&Failure {
        cause,
        class_name: view(&class_name),
        message: view(&message),
    });
}

/// Exports functions that take an `OnFailure` last, and whose bodies may use `?`.
macro_rules! fallible {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($parameter: $type,)* on_failure: &OnFailure) {
            guarded(on_failure, || {
                $body;
                Ok(())
            });
        }
    )*};
}

#[repr(C)]
pub struct List<T>(*const T, usize);

impl<T> List<T> {
    fn items(&self) -> &[T] {
        match self.1 {
            0 => &[],
            size => unsafe { slice::from_raw_parts(self.0, size) },
        }
    }
}

#[repr(C)]
pub struct Status {
    path: View,
    owner: View,
    group: View,
    size: u64,
    modified_millis: u64,
    accessed_millis: u64,
    block_size: u64,
    replication: u32,
    permissions: u16,
    is_directory: bool,
}

fn give_status(file: &FileStatus, out: &Receiver<Status>) {
    out.give(&Status {
        path: view(&file.path),
        owner: view(&file.owner),
        group: view(&file.group),
        size: file.length as u64,
        modified_millis: file.modification_time,
        accessed_millis: file.access_time,
        block_size: file.blocksize.unwrap_or(0),
        replication: file.replication.unwrap_or(0),
        permissions: file.permission,
        is_directory: file.isdir,
    });
}

/// Each entry is a scope, a type, a name and permissions.
fn acl_of(entries: &List<[Text; 4]>) -> Result<Vec<AclEntry>> {
    let convert = |[scope, kind, name, permissions]: &[Text; 4]| {
        let name = name.unless_empty()?.map(String::from);
        Ok(AclEntry::new(
            kind.get()?,
            scope.get()?,
            permissions.get()?,
            name,
        ))
    };
    entries.items().iter().map(convert).collect()
}

pub struct Stream {
    packets: FileReadStream,
    fetched: VecDeque<Bytes>,
}

/// Bytes that stay C++'s own.
#[repr(C)]
pub struct Loan {
    bytes: List<u8>,
    context: *mut c_void,
    give_back: extern "C" fn(*mut c_void),
}

unsafe impl Send for Loan {}

impl AsRef<[u8]> for Loan {
    fn as_ref(&self) -> &[u8] {
        self.bytes.items()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        (self.give_back)(self.context);
    }
}

type Out<T> = Option<Box<T>>;

fallible! {
    fn ladle_hdfs_connect(url: Text, user: Text, settings: List<[Text; 2]>, out: &mut Out<Client>) {
        // A panic is reported as a failure, and not on standard error as well.
        panic::set_hook(Box::new(|_| {}));
        let pairs = settings.items().iter().map(|[key, value]| (key.lossy(), value.lossy()));
        // It would otherwise read Hadoop's files itself, by other rules.
        let mut builder = ClientBuilder::new().with_config_dir("/dev/null").with_config(pairs);
        if let Some(user) = user.unless_empty()? {
            builder = builder.with_user(user);
        }
        *out = Some(Box::new(builder.with_url(url.get()?).build()?));
    }
    fn ladle_hdfs_stat(client: &Client, path: Text, out: &Receiver<Status>) {
        give_status(&client.get_file_info(path.get()?)?, out);
    }
    fn ladle_hdfs_list(client: &Client, path: Text, out: &Receiver<Status>) {
        for file in client.list_status_iter(path.get()?, false) {
            give_status(&file?, out);
        }
    }
    fn ladle_hdfs_make_directory(client: &Client, path: Text) {
        client.mkdirs(path.get()?, 0o777, true)?;
    }
    fn ladle_hdfs_rename(client: &Client, from: Text, to: Text) {
        client.rename(from.get()?, to.get()?, true)?;
    }
    fn ladle_hdfs_remove(client: &Client, path: Text) {
        client.delete(path.get()?, true)?;
    }
    fn ladle_hdfs_set_permissions(client: &Client, path: Text, permissions: u32) {
        client.set_permission(path.get()?, permissions)?;
    }
    fn ladle_hdfs_set_owner(client: &Client, path: Text, owner: Text, group: Text) {
        client.set_owner(path.get()?, owner.unless_empty()?, group.unless_empty()?)?;
    }
    fn ladle_hdfs_set_times(client: &Client, path: Text, modified: u64, accessed: u64) {
        client.set_times(path.get()?, modified, accessed)?;
    }
    fn ladle_hdfs_set_replication(client: &Client, path: Text, replication: u32) {
        client.set_replication(path.get()?, replication)?;
    }
    fn ladle_hdfs_usage(client: &Client, path: Text, out: &mut [u64; 6]) {
        let sum = client.get_content_summary(path.get()?)?;
        *out = [
            sum.directory_count, sum.file_count, sum.length, sum.space_consumed, sum.quota,
            sum.space_quota,
        ];
    }
    fn ladle_hdfs_keeps_trash(client: &Client, out: &mut bool) {
        // The trash itself is never moved, so this only asks.
        *out = match client.trash(".Trash") {
            Err(HdfsError::TrashNotEnabled) => false,
            answer => answer.map(|_| true)?,
        };
    }
    fn ladle_hdfs_acl(client: &Client, path: Text, out: &Receiver<[View; 4]>) {
        for entry in client.get_acl_status(path.get()?)?.entries {
            let (scope, kind) = (entry.scope.to_string(), entry.r#type.to_string());
            let (name, permissions) = (entry.name.unwrap_or_default(), entry.permissions.to_string());
            out.give(&[view(&scope), view(&kind), view(&name), view(&permissions)]);
        }
    }
    fn ladle_hdfs_modify_acl(client: &Client, path: Text, entries: List<[Text; 4]>) {
        client.modify_acl_entries(path.get()?, acl_of(&entries)?)?;
    }
    fn ladle_hdfs_remove_acl_entries(client: &Client, path: Text, entries: List<[Text; 4]>) {
        client.remove_acl_entries(path.get()?, acl_of(&entries)?)?;
    }
    fn ladle_hdfs_set_acl(client: &Client, path: Text, entries: List<[Text; 4]>) {
        client.set_acl(path.get()?, acl_of(&entries)?)?;
    }
    fn ladle_hdfs_remove_default_acl(client: &Client, path: Text) {
        client.remove_default_acl(path.get()?)?;
    }
    fn ladle_hdfs_remove_acl(client: &Client, path: Text) {
        client.remove_acl(path.get()?)?;
    }

    fn ladle_hdfs_open(client: &Client, path: Text, out: &mut Out<FileReader>, size: &mut usize) {
        *size = out.insert(Box::new(client.read(path.get()?)?)).file_length();
    }
    fn ladle_hdfs_stream(reader: &FileReader, from: usize, size: usize, out: &mut Out<Stream>) {
        let from = from.min(reader.file_length());
        let packets = reader.read_range_stream(from, size.min(reader.file_length() - from));
        *out = Some(Box::new(Stream { packets, fetched: VecDeque::new() }));
    }
    fn ladle_hdfs_fetch(stream: &mut Stream, wanted: usize) {
        let mut size = 0;
        while size < wanted && let Some(packet) = stream.packets.next().transpose()? {
            size += packet.len();
            stream.fetched.push_back(packet);
        }
    }

    fn ladle_hdfs_create(client: &Client, path: Text, replace: bool, out: &mut Out<FileWriter>) {
        let options = WriteOptions::default().overwrite(replace).create_parent(false);
        *out = Some(Box::new(client.create(path.get()?, options)?));
    }
    fn ladle_hdfs_append(client: &Client, path: Text, out: &mut Out<FileWriter>) {
        *out = Some(Box::new(client.append(path.get()?)?));
    }
    fn ladle_hdfs_recover_lease(client: &Client, path: Text, is_closed: &mut bool) {
        *is_closed = client.recover_lease(path.get()?)?;
    }
    fn ladle_hdfs_write(writer: &mut FileWriter, loan: Loan) {
        writer.write_bytes(Bytes::from_owner(loan))?;
    }
    fn ladle_hdfs_close(writer: &mut FileWriter) {
        writer.close()?;
    }
}

#[unsafe(no_mangle)]
extern "C" fn ladle_hdfs_take(stream: &mut Stream, out: *mut u8, room: usize) -> usize {
    let mut size = 0;
    while size < room
        && let Some(packet) = stream.fetched.front_mut()
    {
        let piece = packet.split_to(packet.len().min(room - size));
        unsafe {
            out.add(size)
                .copy_from_nonoverlapping(piece.as_ptr(), piece.len())
        };
        size += piece.len();
        stream.fetched.pop_front_if(|packet| packet.is_empty());
    }
    size
}

macro_rules! destructors {
    ($($name:ident: $type:ty),*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(object: Out<$type>) {
            let _ = panic::catch_unwind(AssertUnwindSafe(|| mem::drop(object)));
        }
    )*};
}

destructors!(
    ladle_hdfs_drop_client: Client,
    ladle_hdfs_drop_reader: FileReader,
    ladle_hdfs_drop_stream: Stream,
    ladle_hdfs_drop_writer: FileWriter
);
