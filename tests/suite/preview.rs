//! `clusterdocs serve`.

use crate::support::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut process = folder.command(line).stdout(Stdio::piped()).spawn().unwrap();
        let mut greeting = String::new();
        let mut output = BufReader::new(process.stdout.as_mut().unwrap());
        output.read_line(&mut greeting).unwrap();
        let address = greeting.split('/').nth(2).unwrap().into();
        Self { process, address }
    }

    fn home_page(&self) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET / HTTP/1.0\r\nHost: {}\r\n\r\n", self.address).unwrap();
        let mut page = String::new();
        stream.read_to_string(&mut page).unwrap();
        page
    }

    fn comes_to_show(&self, text: &str) -> bool {
        (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            self.home_page().contains(text)
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn an_edit_is_served_with_the_policy_beside_the_configuration() {
    let folder = Folder::with(&[
        ("mkdocs.yml", "site_name: Test\n"),
        ("cluster.toml", "format = 1\ncluster.name = \"Test\"\n"),
        ("docs/index.md", "First draft"),
    ]);
    let server = Server::start(&folder, "serve --port 0 --policy cluster.toml");
    has(&server.home_page(), "First draft");
    folder.write("docs/index.md", "Second draft");
    assert!(server.comes_to_show("Second draft"));
}
