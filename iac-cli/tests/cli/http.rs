//! As much of an HTTP server as the engines need, on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;

pub struct Request {
    pub method: String,
    pub path: String,
    pub body: Vec<u8>,
    query: String,
    head: Vec<String>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.iter();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut pairs = self.query.split('&');
        pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut stream = BufReader::new(stream);
        let lines = stream.by_ref().lines().map_while(io::Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let mut words = head.first().ok_or(io::ErrorKind::UnexpectedEof)?.split(' ');
        let (method, target) = (words.next().unwrap(), words.next().unwrap());
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let mut request = Self {
            method: method.to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            body: Vec::new(),
            head,
        };
        let length = request.header("Content-Length");
        request.body = vec![0; length.map_or(0, |it| it.parse().unwrap())];
        stream.read_exact(&mut request.body).map(|()| request)
    }
}

/// Answers with a status and a body, and with the lines in `headers`.
pub fn serve(
    headers: &'static str,
    answer: impl Fn(&Request) -> (u16, String) + Send + Sync + 'static,
) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let attend = move |mut stream: TcpStream| {
        let (status, body) = answer(&Request::read(&stream)?);
        let length = body.len();
        let head = format!("{headers}Content-Length: {length}\r\nConnection: close");
        stream.write_all(format!("HTTP/1.1 {status} -\r\n{head}\r\n\r\n{body}").as_bytes())
    };
    thread::spawn(move || {
        thread::scope(|threads| {
            for stream in listener.incoming().flatten() {
                // A killed engine hangs up early, which is no error of the server's.
                threads.spawn(|| attend(stream).ok());
            }
        });
    });
    address
}
