# perl close-ports.pl ARCH PORT,PORT COMMAND...: runs COMMAND, which cannot connect to those ports or to any below 1024.
# Landlock has had TCP rules since Linux 6.7. Its launcher sets none, and Node cannot make system calls.
my ($CREATE_RULESET, $ADD_RULE, $RESTRICT_SELF) = (444, 445, 446);
my ($PATH_RULE, $PORT_RULE, $FS_REFER, $CONNECT_TCP) = (1, 2, 1 << 13, 1 << 1);
my ($PRCTL, $NO_NEW_PRIVILEGES) = ({ x64 => 157, arm64 => 167 }->{ +shift }, 38);
my %closed = map { $_ => 1 } split /,/, shift;

my $handled = pack "QQ", $FS_REFER, $CONNECT_TCP;
my $ruleset = syscall $CREATE_RULESET, $handled, length $handled, 0;
$ruleset >= 0 or die "Landlock has no TCP rules: $!\n";
sub allow { my ($kind, $rule) = @_; syscall($ADD_RULE, $ruleset, $kind, $rule, 0) == 0 or die "Landlock: $!\n" }

# Any ruleset forbids moving a file to another folder, unless it allows that.
open my $root, "<", "/" or die "/: $!\n";
allow $PATH_RULE, pack "Ql", $FS_REFER, fileno $root;
$closed{$_} or allow $PORT_RULE, pack "QQ", $CONNECT_TCP, $_ for 1024 .. 65535;
syscall($PRCTL, $NO_NEW_PRIVILEGES, 1, 0, 0, 0);
syscall($RESTRICT_SELF, $ruleset, 0) == 0 or die "Landlock: $!\n";
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
