//! Connects as libpq would. tokio-postgres leaves certificates to its caller, and refuses a URL that names any.

use anyhow::{Context, Result, bail};
use percent_encoding::percent_decode_str;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use std::{collections::HashMap, env, path::Path, sync::Arc};
use tokio::{io::BufReader, net::TcpStream};
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::{Client, Config, tls::MakeTlsConnect};
use tokio_postgres_rustls::MakeRustlsConnect;

/// The driver would otherwise make a system call for every 8 KiB.
const READ_BYTES: usize = 256 * 1024;

type Socket = BufReader<TcpStream>;

/// Connects to the URL in this environment variable.
pub async fn open(variable: &str) -> Result<Client> {
    let url = env::var(variable).with_context(|| variable.to_owned())?;
    connect(&url)
        .await
        .with_context(|| format!("cannot connect to {variable}"))
}

async fn connect(url: &str) -> Result<Client> {
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let (tls_pairs, other_pairs): (Vec<_>, Vec<_>) =
        query.split('&').partition(|pair| pair.starts_with("ssl"));
    let mut settings = HashMap::new();
    for (name, value) in tls_pairs.iter().filter_map(|pair| pair.split_once('=')) {
        settings.insert(name, percent_decode_str(value).decode_utf8()?.into_owned());
    }
    let mode = settings.get("sslmode").map_or("prefer", String::as_str);

    let mut config: Config = format!("{address}?{}", other_pairs.join("&")).parse()?;
    config.ssl_mode(match mode {
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        "require" | "verify-ca" | "verify-full" => SslMode::Require,
        _ => bail!("unknown sslmode {mode}"),
    });
    let ([Host::Tcp(host)], [port]) = (config.get_hosts(), config.get_ports()) else {
        bail!("the URL must name one host");
    };
    let mut connector = MakeRustlsConnect::new(tls_config(mode, &settings)?);
    let tls = MakeTlsConnect::<Socket>::make_tls_connect(&mut connector, host)?;
    let socket = TcpStream::connect((host.as_str(), *port)).await?;
    socket.set_nodelay(true)?;
    let (client, connection) = config
        .connect_raw(Socket::with_capacity(READ_BYTES, socket), tls)
        .await?;
    tokio::spawn(async {
        // The client itself only learns that the connection has closed.
        if let Err(error) = connection.await {
            eprintln!("{:#}", anyhow::Error::from(error));
        }
    });
    Ok(client)
}

fn tls_config(mode: &str, settings: &HashMap<&str, String>) -> Result<ClientConfig> {
    let roots = match settings.get("sslrootcert").map(String::as_str) {
        _ if mode == "disable" => None,
        Some("system") => Some(rustls_native_certs::load_native_certs().certs),
        Some(file) => Some(certificates(file.as_ref())?),
        None if mode.starts_with("verify") => {
            let home = env::home_dir().unwrap_or_default();
            Some(certificates(&home.join(".postgresql/root.crt"))?)
        }
        None => None,
    };
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds in seconds"
    )]
    let provider = crypto::ring::default_provider();
    let verifier = Verifier {
        roots: roots.map(|roots| {
            let mut store = RootCertStore::empty();
            store.add_parsable_certificates(roots);
            store
        }),
        checks_name: mode == "verify-full",
        algorithms: provider.signature_verification_algorithms,
    };
    let builder = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    Ok(match (settings.get("sslcert"), settings.get("sslkey")) {
        (Some(chain), Some(key)) => builder.with_client_auth_cert(
            certificates(chain.as_ref())?,
            PrivateKeyDer::from_pem_file(key).with_context(|| format!("cannot read {key}"))?,
        )?,
        _ => builder.with_no_client_auth(),
    })
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    CertificateDer::pem_file_iter(file)
        .and_then(Iterator::collect)
        .with_context(|| format!("cannot read {}", file.display()))
}

/// Checks as much as `sslmode` asks for: nothing, the issuer, or the issuer and the host's name.
#[derive(Debug)]
struct Verifier {
    roots: Option<RootCertStore>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let parsed = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                roots,
                intermediates,
                now,
                self.algorithms.all,
            )?;
            if self.checks_name {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
