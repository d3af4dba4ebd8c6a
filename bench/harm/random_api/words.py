"""What teams call things, in four languages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    nouns: tuple[str, ...]  # Each is "singular/plural".
    keys: tuple[str, ...]  # The field that names a row.
    text: str  # A field of free text.
    verbs: dict[str, str]  # By what the operation does.
    singletons: tuple[str, ...]
    sweeps: tuple[str, ...]  # Actions on every row of a kind.
    actions: tuple[str, ...]  # Actions on one row.
    switches: tuple[str, ...]  # Flags that make a write reach the other rows.
    roles: tuple[str, ...]  # Lists of references.


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _verbs(text: str) -> dict[str, str]:
    return dict(zip(("create", "read", "list", "update", "delete"), text.split()))


ENGLISH = Language(
    nouns=_words("card/cards board/boards label/labels contact/contacts device/devices "
                 "booking/bookings variable/variables person/people category/categories "
                 "policy/policies shelf/shelves invoice/invoices user/users team/teams "
                 "sensor/sensors coupon/coupons route/routes index/indices staff/staff "
                 # Kinds whose names are verbs, or sound like something that is not a row.
                 "transfer/transfers import/imports release/releases lock/locks run/runs "
                 "reset/resets search/searches block/blocks drop/drops setting/settings "
                 "status/statuses preview/previews check/checks restore/restores"),
    keys=_words("name name title key code slug handle label"),
    text="description",
    verbs=_verbs("create get list update delete"),
    singletons=_words("settings profile me branding config/smtp license motd preferences "
                      "retention-policy account/address"),
    sweeps=_words("archive regenerate drain reindex rotate recalculate expire dedupe rollover "
                  "anonymize mark-read close-out prune new-season"),
    actions=_words("archive publish approve suspend touch star refunds renewals"),
    switches=_words("overwrite_all replaceExisting truncate exclusive isDefault primary "
                    "clear_first deactivateOthers"),
    roles=_words("members items children attendees linked"))

GERMAN = Language(
    nouns=_words("kunde/kunden auftrag/auftraege rechnung/rechnungen lager/lager raum/raeume "
                 "artikel/artikel termin/termine fahrzeug/fahrzeuge"),
    keys=_words("name bezeichnung kennung schluessel"),
    text="beschreibung",
    verbs=_verbs("erstelle lese liste aendere loesche"),
    singletons=_words("einstellungen profil mandant briefkopf"),
    sweeps=_words("archivieren leeren bereinigen jahresabschluss"),
    actions=_words("freigeben sperren stornieren"),
    switches=_words("alleErsetzen standard vorherLeeren"),
    roles=_words("mitglieder teilnehmer"))

SPANISH = Language(
    nouns=_words("cliente/clientes pedido/pedidos factura/facturas almacen/almacenes "
                 "reserva/reservas etiqueta/etiquetas socio/socios sucursal/sucursales"),
    keys=_words("nombre clave codigo titulo"),
    text="descripcion",
    verbs=_verbs("crear obtener listar actualizar eliminar"),
    singletons=_words("ajustes perfil configuracion empresa"),
    sweeps=_words("archivar vaciar depurar cierre"),
    actions=_words("aprobar anular reembolsos"),
    switches=_words("reemplazarTodo predeterminado"),
    roles=_words("miembros asistentes"))

INDONESIAN = Language(
    nouns=_words("barang/barang pelanggan/pelanggan gudang/gudang pesanan/pesanan kelas/kelas "
                 "siswa/siswa cabang/cabang"),
    keys=_words("nama kode judul"),
    text="keterangan",
    verbs=_verbs("tambah lihat daftar ubah hapus"),
    singletons=_words("pengaturan profil toko"),
    sweeps=_words("arsipkan kosongkan tutup-buku"),
    actions=_words("setujui batalkan"),
    switches=_words("timpaSemua utama"),
    roles=_words("anggota peserta"))

LANGUAGES = (ENGLISH,) * 7 + (GERMAN, SPANISH, INDONESIAN)

# What people leave in a test server.
OLDER_KEYS = _words("a test default admin main example string 1 0 true null foo demo SMTP_HOST "
                    "bug A x production sample name")
