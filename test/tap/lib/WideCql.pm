# A client of the native protocol, written from its specification, that can also break its rules.
package WideCql;

use strict;
use warnings;

use Exporter 'import';
use IO::Select;
use IO::Socket::INET;
use POSIX ();
use PostgreSQL::Test::Utils ();

our @EXPORT = qw(start_listener frame query execute batch parameters int4 int8 UNSET);

my %opcodes = (
	STARTUP => 1, OPTIONS => 5, QUERY => 7, PREPARE => 9, EXECUTE => 10,
	REGISTER => 11, BATCH => 13, AUTH_RESPONSE => 15);
my %responses = (
	0 => 'ERROR', 2 => 'READY', 3 => 'AUTHENTICATE', 6 => 'SUPPORTED',
	8 => 'RESULT', 12 => 'EVENT', 16 => 'AUTH_SUCCESS');
my %errors = (
	0x0000 => 'ServerError', 0x000A => 'ProtocolError', 0x0100 => 'BadCredentials',
	0x1001 => 'Overloaded', 0x1100 => 'WriteTimeout', 0x1200 => 'ReadTimeout',
	0x2000 => 'SyntaxError', 0x2100 => 'Unauthorized', 0x2200 => 'Invalid',
	0x2300 => 'ConfigError', 0x2400 => 'AlreadyExists', 0x2500 => 'Unprepared');

use constant UNSET => \'unset';

$SIG{PIPE} = 'IGNORE';

sub start_listener
{
	my ($node, $arguments) = @_;

	return $node->safe_psql('postgres',
		'SELECT wide.start_cql(port => 0' . ($arguments ? ", $arguments" : '') . ')');
}

sub int4 { return pack 'l>', shift }
sub int8 { return pack 'q>', shift }

sub frame
{
	my ($opcode, $body, %header) = @_;

	return pack 'C C s> C N/a', $header{version} // 4, $header{flags} // 0, $header{stream} // 0,
	  $opcodes{$opcode} // $opcode, $body;
}

sub value
{
	my ($bytes) = @_;

	return !defined $bytes ? int4(-1) : ref $bytes ? int4(-2) : pack 'N/a', $bytes;
}

# Values are bytes, undef or UNSET; in an array, or in a hash by name.
sub parameters
{
	my ($values, %options) = @_;
	my ($flags, $rest) = ($options{skip_metadata} ? 0x02 : 0, '');

	if (ref $values eq 'HASH')
	{
		$flags |= 0x41;
		$rest .= pack('n', scalar keys %$values) . join '',
		  map { pack('n/a', $_) . value($values->{$_}) } sort keys %$values;
	}
	elsif ($values)
	{
		$flags |= 0x01;
		$rest .= pack('n', scalar @$values) . join '', map { value($_) } @$values;
	}
	($flags |= 0x04, $rest .= int4($options{page_size})) if defined $options{page_size};
	($flags |= 0x08, $rest .= value($options{paging_state})) if defined $options{paging_state};
	($flags |= 0x20, $rest .= int8($options{timestamp})) if defined $options{timestamp};
	return pack('n C', $options{consistency} // 1, $flags) . $rest;
}

# These three make requests, as [opcode, body].
sub query { return [ 'QUERY', pack('N/a', shift) . parameters(@_) ] }
sub execute { return [ 'EXECUTE', pack('n/a', shift->{id}) . parameters(@_) ] }

# Each member is a text or a prepared statement, and its values.
sub batch
{
	my ($members, %options) = @_;
	my $body = pack 'C n', $options{of_counters} ? 2 : 0, scalar @$members;

	for my $member (@$members)
	{
		my ($statement, @values) = @$member;

		$body .= ref $statement ? pack('C n/a', 1, $statement->{id}) : pack('C N/a', 0, $statement);
		$body .= pack('n', scalar @values) . join '', map { value($_) } @values;
	}
	return [ 'BATCH', $body . parameters(undef, %options) ];
}

# Only opens the socket; undef if nobody listens.
sub dial
{
	my ($class, $port) = @_;
	my $socket = IO::Socket::INET->new(PeerAddr => '127.0.0.1', PeerPort => $port) or return;

	return bless { socket => $socket, input => '', stream => 0, early => {} }, $class;
}

# The same through OpenSSL's client, which trusts that certificate alone.
sub dial_securely
{
	my ($class, $port, $certificate) = @_;
	my ($near, $far) = IO::Socket->socketpair(AF_UNIX, SOCK_STREAM, PF_UNSPEC);

	unless (fork // die $!)
	{
		POSIX::dup2(fileno $far, $_) for 0, 1;
		exec qw(openssl s_client -quiet -no_ign_eof -nocommands -verify_quiet -verify_return_error),
		  '-CAfile', $certificate, '-connect', "127.0.0.1:$port"
		  or POSIX::_exit(1);
	}
	return bless { socket => $near, input => '', stream => 0, early => {} }, $class;
}

sub start_up
{
	my ($self, %options) = @_;

	%options = (CQL_VERSION => '3.0.0', %options);
	return $self->ask([ 'STARTUP', pack 'n (n/a)*', scalar keys %options, %options ]);
}

sub log_in
{
	my ($self, $user, $password) = @_;

	$self->start_up;
	return $self->ask([ 'AUTH_RESPONSE', value("\0$user\0$password") ]);
}

# A connection that is ready for queries.
sub connect
{
	my ($class, $port, $user) = @_;
	my $self = $class->dial($port) or die "nobody listens on port $port";
	my $response = $user ? $self->log_in($user, 'secret') : $self->start_up;

	$response->{kind} =~ /^(READY|AUTH_SUCCESS)$/ or die "could not connect: $response->{kind}";
	return $self;
}

sub write
{
	my ($self, $bytes) = @_;

	print { $self->{socket} } $bytes;
	return $self;
}

# Sends the requests in one write, and returns their streams.
sub send
{
	my ($self, @requests) = @_;
	my @streams = map { $self->{stream} = ($self->{stream} + 1) % 32768 } @requests;

	$self->write(join '', map { frame(@{ $requests[$_] }, stream => $streams[$_]) } 0 .. $#requests);
	return wantarray ? @streams : $streams[0];
}

# The next response, whose kind is CLOSED at the end; or undef if none comes in time.
sub receive
{
	my ($self, $timeout) = @_;

	while (length $self->{input} < 9 || length $self->{input} < 9 + unpack 'x5 N', $self->{input})
	{
		IO::Select->new($self->{socket})->can_read($timeout // $PostgreSQL::Test::Utils::timeout_default) or return;
		sysread $self->{socket}, $self->{input}, 65536, length $self->{input} or return { kind => 'CLOSED' };
	}

	my ($version, $flags, $stream, $opcode, $body) = unpack 'C C s> C N/a', $self->{input};

	substr $self->{input}, 0, 9 + length $body, '';
	return { version => $version, flags => $flags, stream => $stream, decode($flags, $opcode, $body) };
}

sub await
{
	my ($self, $stream) = @_;

	until ($self->{early}{$stream})
	{
		my $response = $self->receive // die "no response came on stream $stream";

		return $response if $response->{kind} eq 'CLOSED';
		push @{ $self->{early}{ $response->{stream} } }, $response;
	}

	my $response = shift @{ $self->{early}{$stream} };

	delete $self->{early}{$stream} unless @{ $self->{early}{$stream} };
	return $response;
}

sub ask
{
	my ($self, @requests) = @_;
	my @responses = map { $self->await($_) } $self->send(@requests);

	return wantarray && @requests > 1 ? @responses : $responses[0];
}

# Dies of an error.
sub run
{
	my ($self, @query) = @_;
	my $response = $self->ask(query(@query));

	die "$query[0]: $response->{kind}: $response->{message}" if exists $response->{message};
	return $response;
}

sub prepare
{
	my ($self, $text) = @_;

	return $self->ask([ 'PREPARE', pack 'N/a', $text ]);
}

# Rows as psql would print them.
sub text
{
	my ($self, @query) = @_;

	return $self->run(@query)->{text};
}

my ($body, $at);

sub take
{
	my ($template) = @_;
	my @fields = unpack "\@$at $template .", $body;

	$at = pop @fields;
	return wantarray ? @fields : $fields[0];
}

sub take_bytes
{
	my $length = take('l>');

	return $length < 0 ? undef : scalar take("a$length");
}

sub take_type
{
	my $code = take('n');
	my $members = $code == 0x31 ? take('n') : $code == 0x21 ? 2 : $code >= 0x20 ? 1 : 0;

	take('n/a') if $code == 0;
	take_type() for 1 .. $members;
	return $code;
}

sub take_columns
{
	my ($flags, $count) = @_;

	return [] if $flags & 4;
	take('n/a n/a') if $flags & 1;
	return [ map { take('n/a n/a') unless $flags & 1; { name => scalar take('n/a'), type => take_type() } }
		  1 .. $count ];
}

sub take_rows
{
	my ($flags, $count) = take('N N');
	my $paging_state = $flags & 2 ? take_bytes() : undef;
	my $columns = take_columns($flags, $count);
	my @rows = map { [ map { take_bytes() } 1 .. $count ] } 1 .. take('N');
	my %templates = (0x02 => 'q>', 0x04 => 'C', 0x05 => 'q>', 0x09 => 'l>');
	my $print = sub {
		my ($row) = @_;
		join '|', map { defined $row->[$_] ? unpack $templates{ $columns->[$_]{type} } // 'a*', $row->[$_] : '' } 0 .. $#$columns;
	};

	return (columns => $columns, rows => \@rows, paging_state => $paging_state,
		text => join "\n", map { $print->($_) } @rows);
}

sub take_prepared
{
	my ($id, $flags, $count, @key) = take('n/a N N N/n');
	my $markers = take_columns($flags, $count);

	return (id => $id, key => \@key, markers => $markers, columns => take_columns(take('N N')));
}

sub take_strings
{
	my @strings;

	push @strings, scalar take('n/a') while $at < length $body;
	return "@strings";
}

sub decode
{
	(my $flags, my $opcode, $body) = @_;
	$at = 0;
	return (kind => 'compressed', body => $body) if $flags & 1;

	my @fields = (warnings => [ $flags & 8 ? take('n/(n/a)') : () ]);

	if ($opcode == 0)
	{
		my ($code, $message) = take('N n/a');

		return (kind => $errors{$code} // $code, message => $message, rest => substr $body, $at);
	}
	return (kind => 'EVENT', text => take_strings()) if $opcode == 12;
	return (kind => $responses{$opcode}, body => $body) if $opcode != 8;

	my $kind = (qw(? Void Rows Keyspace Prepared Schema))[ take('N') ];

	return (@fields, kind => $kind,
		$kind eq 'Rows' ? take_rows() : $kind eq 'Prepared' ? take_prepared() : (text => take_strings()));
}

1;
